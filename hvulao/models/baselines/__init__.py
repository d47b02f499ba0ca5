"""The segmenters that ours is compared with: two trained on the corpus, and three from elsewhere."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from hvulao.errors import InputError
from hvulao.models.baselines.crf import train_crf
from hvulao.models.baselines.matching import MaximalMatching
from hvulao.models.baselines.peers import Icu, LaoNlp, XlmrSubwords
from hvulao.models.protocols import Segmenter

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence

TRAINED: "dict[str, Callable[[Sequence[Sentence]], Segmenter]]" = {
    "maximal-matching": MaximalMatching,
    "crf": train_crf,
}
PEERS: dict[str, Callable[[], Segmenter]] = {"laonlp": LaoNlp, "icu": Icu, "xlmr-subwords": XlmrSubwords}


def load(name: str) -> Segmenter:
    """A baseline by its name. Those that learn do so from the train split of the default release."""
    if name in PEERS:
        return PEERS[name]()
    if name not in TRAINED:
        names = ", ".join(["linear", *TRAINED, *PEERS])
        raise InputError(
            f"{name}: no such model or folder; give a folder from `hvulao train`, or one of {names}"
        )
    from hvulao.corpus.loading import load_corpus
    from hvulao.corpus.locate import find_release
    from hvulao.corpus.splits import without

    corpus = load_corpus(find_release(), tagset=None)
    return TRAINED[name](without(corpus.split("train"), corpus.splits.get("test", ())))
