"""The tagger that `hvulao tag` uses when it is given none. No POS weights ship with the package."""

import logging

from hvulao.corpus.loading import checksum, load_corpus
from hvulao.corpus.release import Release
from hvulao.corpus.splits import without
from hvulao.corpus.tagset import TAGS
from hvulao.errors import InputError
from hvulao.files.cache import cache_folder
from hvulao.files.writing import atomic_folder
from hvulao.models.pos import PosTagger, load
from hvulao.training.pos import train_pos
from hvulao.version import VERSION

log = logging.getLogger(__name__)


def default_tagger(release: Release) -> PosTagger:
    """Train on the release's tagged train layer, once for each content of its files."""
    train = release.splits.get("train")
    if train is None or "tagged" not in train.layers:
        missing = f"its tagged train layer ({train.file_name('tagged')})" if train else "a train split"
        raise InputError(
            f"{release.root}: the release is missing {missing}, so there is nothing to train a tagger on; "
            "add it, or give --model a folder from `hvulao train --recipe pos --tagged FILE -o DIR`"
        )
    data = checksum(release)
    folder = cache_folder() / "taggers" / f"{VERSION}-{data[:16]}"
    if folder.is_dir():
        try:
            return load(folder)
        except InputError:
            log.warning("%s: the cached tagger is damaged", folder)
    corpus = load_corpus(release, tagset=None)
    tagged = [s for s in without(corpus.split("train"), corpus.splits.get("test", ())) if s.pos_tags]
    # In HVULao a tag outside its 24 is a fault. Where most sentences have one, this is another corpus.
    within_tagset = [s for s in tagged if set(s.pos_tags or ()) <= set(TAGS)]
    sentences = within_tagset if 2 * len(within_tagset) > len(tagged) else tagged
    log.info("training a tagger on %s sentences, once; it is kept in %s", f"{len(sentences):,}", folder)
    tagger = train_pos(sentences)
    with atomic_folder(folder, is_ours=lambda _: True) as scratch:
        tagger.save(scratch, data_checksum=data, sentences=len(sentences))
    return tagger
