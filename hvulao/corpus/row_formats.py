"""Sentences as JSON Lines, CoNLL-U and BIO columns, one block of text for each."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hvulao.corpus.models import Sentence

SPACE = "<space>"
"""Stands for a space in BIO columns, which most readers split at any whitespace."""


def columns_block(*columns: Sequence[str]) -> str:
    """One line for each word, as in `columns_block(words, tags)`, and a blank line."""
    return "".join(["\t".join(cells) + "\n" for cells in zip(*columns, strict=True)]) + "\n"


def conllu_block(
    words: Sequence[str],
    tags: Sequence[str] | None = None,
    *,
    comments: Mapping[str, str] | None = None,
    spans: Sequence[tuple[int, int]] = (),
) -> str:
    """A CoNLL-U sentence. The tags are not the universal ones, so they go in XPOS.

    `comments` are such as `sent_id` and `text`. Words whose `spans` touch get `SpaceAfter=No`.
    """
    joined = {number for number, (left, right) in enumerate(pairwise(spans), 1) if left[1] == right[0]}
    lines = [f"# {key} = {value}\n" for key, value in (comments or {}).items()]
    lines += [
        f"{number}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t{'SpaceAfter=No' if number in joined else '_'}\n"
        for number, (word, tag) in enumerate(zip(words, tags or ["_"] * len(words), strict=True), 1)
    ]
    return "".join(lines) + "\n"


def _jsonl(sentence: Sentence) -> str:
    return sentence.model_dump_json() + "\n"


def _conllu(sentence: Sentence) -> str:
    comments = {
        "sent_id": sentence.id,
        "text": sentence.text,
        "raw": sentence.raw if sentence.raw != sentence.text else None,
        "repairs": " ".join(sentence.repairs),
        "flags": " ".join(sentence.flags),
    }
    present = {key: value for key, value in comments.items() if value}
    return conllu_block(sentence.tokens, sentence.pos_tags, comments=present, spans=sentence.spans)


def _bio(sentence: Sentence) -> str:
    def labels(kinds: Sequence[str]) -> list[str]:
        column = ["O"] * len(sentence.text)
        for (start, end), kind in zip(sentence.spans, kinds, strict=True):
            column[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
        return column

    return columns_block(
        [SPACE if character == " " else character for character in sentence.text],
        labels(["WORD"] * len(sentence.tokens)),
        labels(sentence.pos_tags) if sentence.pos_tags else ["_"] * len(sentence.text),
    )


class RowFormat(NamedTuple):
    suffix: str
    write: Callable[[Sentence], str]


ROW_FORMATS = {
    "jsonl": RowFormat(".jsonl", _jsonl),
    "conllu": RowFormat(".conllu", _conllu),
    "bio": RowFormat(".bio", _bio),
}
