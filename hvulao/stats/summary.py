"""The figures of the paper's Table 3 for one split."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypedDict

from hvulao.corpus.models import Sentence


class Summary(TypedDict):
    sentences: int
    tokens: int
    mean_sentence_length: float
    """In tokens."""
    mean_token_length: float
    """In code points, so a vowel sign or a tone mark counts as one."""
    types: int


def summarise(sentences: Iterable[Sentence]) -> Summary:
    """Count a split's sentences, tokens and types. The means of an empty split are 0."""
    return summarise_tokens([sentence.tokens for sentence in sentences])


def summarise_tokens(sentences: Sequence[Sequence[str]]) -> Summary:
    """`summarise` for lists of words, which need not keep the corpus's invariants."""
    tokens = list(chain.from_iterable(sentences))
    return {
        "sentences": len(sentences),
        "tokens": len(tokens),
        "mean_sentence_length": len(tokens) / max(len(sentences), 1),
        "mean_token_length": sum(map(len, tokens)) / max(len(tokens), 1),
        "types": len(set(tokens)),
    }
