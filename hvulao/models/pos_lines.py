"""Tagging a stream of segmented lines, in constant memory."""

import logging
from collections.abc import Callable, Iterable, Iterator

from hvulao.corpus.layer_formats import tagged_json
from hvulao.corpus.layers import holds_tags
from hvulao.corpus.row_formats import columns_block, conllu_block
from hvulao.errors import InputError
from hvulao.lao.normalisation import normalise
from hvulao.models.protocols import Tagger

Tagged = Iterable[tuple[list[str], list[str]]]

_UNSEGMENTED_MEAN_LENGTH = 15
"""Words in the corpus have about 4 characters, and the runs between a raw line's spaces about 20."""


def _conllu(sentences: Tagged) -> Iterator[str]:
    for number, (words, tags) in enumerate(sentences, 1):
        if words:
            yield conllu_block(words, tags, comments={"sent_id": str(number), "text": " ".join(words)})


# A blank line is an empty entry in JSON. The other formats cannot hold an empty sentence.
WRITERS: dict[str, Callable[[Tagged], Iterator[str]]] = {
    "json": lambda sentences: tagged_json(zip(*sentence, strict=True) for sentence in sentences),
    "conllu": _conllu,
    "columns": lambda sentences: (columns_block(words, tags) for words, tags in sentences if words),
}


def tag_lines(tagger: Tagger, batches: Iterable[list[str]]) -> Tagged:
    """Each line's normalised words and their tags. Blank lines at the end are no sentences."""
    blank = 0
    for number, lines in enumerate(batches):
        sentences = [normalise(line).split() for line in lines]
        if not number:
            if holds_tags("\n".join(lines)):
                raise InputError("the input has tags already; give segmented lines, one sentence on each")
            _warn_if_unsegmented([word for words in sentences for word in words])
        for words, tags in zip(sentences, tagger.tag_many(sentences), strict=True):
            if words:
                yield from (([], []) for _ in range(blank))
                yield words, tags
            blank = 0 if words else blank + 1


def _warn_if_unsegmented(words: list[str]) -> None:
    if sum(map(len, words)) > _UNSEGMENTED_MEAN_LENGTH * len(words):
        logging.getLogger(__name__).warning(
            "the input does not look segmented; pipe it through `hvulao segment`"
        )
