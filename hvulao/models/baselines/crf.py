"""A CRF over clusters, with CRFsuite."""

import hashlib
import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pycrfsuite

from hvulao.files.cache import cache_folder
from hvulao.files.writing import atomic_file
from hvulao.models.baselines.clusters import Cluster, ClusterSegmenter, clusters_of
from hvulao.version import VERSION

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence

_SETTINGS = {"c1": 0.1, "c2": 1.0, "max_iterations": 80}
_REACH = 3
_WINDOWS = [(at, at + size) for size in (1, 2, 3) for at in range(2 * _REACH - size + 1)]
_DIGEST_SIZE = hashlib.sha256().digest_size


def _features(clusters: list[Cluster]) -> list[list[str]]:
    """Each run of up to three clusters among the three on either side of a gap, and the kind of gap."""
    keys = [*"^" * _REACH, *(cluster.key[:16] for cluster in clusters), *"$" * _REACH]
    return [
        [f"gap {cluster.after_space} {cluster.must_start_word}"]
        + [f"{start} {' '.join(keys[i + start : i + end])}" for start, end in _WINDOWS]
        for i, cluster in enumerate(clusters)
    ]


class Crf(ClusterSegmenter):
    def __init__(self, model: bytes) -> None:
        # CRFsuite reads these bytes in place, so they have to outlive it.
        self._model, self._tagger = model, pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)

    def __reduce__(self) -> tuple[Any, ...]:
        return Crf, (self._model,)

    def word_starts(self, clusters: list[Cluster]) -> list[int]:
        return [number for number, label in enumerate(self._tagger.tag(_features(clusters))) if label == "B"]


def train_crf(sentences: "Sequence[Sentence]") -> Crf:
    """Train, or open the model that the same sentences gave before."""
    data = repr([VERSION, _SETTINGS, [(sentence.text, sentence.spans) for sentence in sentences]])
    path = cache_folder() / "baselines" / f"crf-{hashlib.sha256(data.encode()).hexdigest()[:16]}"
    # CRFsuite crashes on a damaged model, so the cached copy starts with its own digest.
    stored = path.read_bytes() if path.is_file() else b""
    model = stored[_DIGEST_SIZE:]
    if hashlib.sha256(model).digest() != stored[:_DIGEST_SIZE]:
        logging.getLogger(__name__).info("training the CRF baseline, once for these sentences")
        model = _fit(sentences)
        with atomic_file(path) as stream:
            stream.write(hashlib.sha256(model).digest() + model)
    return Crf(model)


def _fit(sentences: "Sequence[Sentence]") -> bytes:
    trainer = pycrfsuite.Trainer(params=_SETTINGS, verbose=False)
    for sentence in sentences:
        clusters, starts = clusters_of(sentence.text), {start for start, _ in sentence.spans}
        trainer.append(_features(clusters), ["B" if cluster.start in starts else "I" for cluster in clusters])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        trainer.train(str(path))
        return path.read_bytes()
