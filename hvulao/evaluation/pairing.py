"""Pairing each gold sentence with its prediction, and saying where two lists are out of step."""

import logging
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz.distance import Prefix

from hvulao.errors import DataError, InputError
from hvulao.evaluation.matching import Match, match
from hvulao.lao.normalisation import content_key, normalise

Sentences = Iterable[Sequence[str]]


@lru_cache(maxsize=2**16)
def bare(token: str) -> str:
    """A token as it is scored: normalised, and without blanks."""
    return "".join(normalise(token).split())


def bare_sentences(sentences: Sentences, name: str) -> list[list[str]]:
    """Each sentence's tokens as they are scored. Blank tokens, which some segmenters give, are not words."""
    result = []
    for number, tokens in enumerate(sentences, 1):
        try:
            if isinstance(tokens, str):
                raise TypeError
            result.append(list(filter(None, map(bare, tokens))))
        except (TypeError, AttributeError):
            raise InputError(
                f"sentence {number} of {name} is {tokens!r:.60}; give a list of strings for each sentence"
            ) from None
    return result


def pair(gold: Sentences, predicted: Sentences) -> list[Match]:
    """Compare the sentences one by one."""
    left, right = bare_sentences(gold, "the gold"), bare_sentences(predicted, "the prediction")
    if not any(left):
        raise DataError("the gold has no words; give one segmented sentence on each line")
    if len(left) != len(right):
        raise DataError(
            f"the gold has {len(left):,} sentences and the prediction has {len(right):,}; "
            f"{_parting(left, right)}; give one prediction for each gold sentence"
        )
    matches = []
    for number, sides in enumerate(zip(left, right, strict=True), 1):
        try:
            matches.append(match(*sides))
        except DataError as error:
            raise DataError(f"sentence {number}: {error}") from None
    _warn_if_out_of_step(matches)
    return matches


def _warn_if_out_of_step(matches: Sequence[Match]) -> None:
    """Lists of one length can still be out of step, and then their score means little."""
    texts = ((n, "".join(m.gold), "".join(m.predicted)) for n, m in enumerate(matches) if m.characters_differ)
    gold = {"".join(m.gold) for m in matches}
    if moved := [number + 1 for number, _, predicted in texts if predicted and predicted in gold]:
        logging.getLogger(__name__).warning(
            "the prediction seems out of step with the gold: from sentence %d on, %d of its sentences spell "
            "another gold sentence than their own",
            moved[0],
            len(moved),
        )


def _parting(gold: list[list[str]], predicted: list[list[str]]) -> str:
    from hvulao.corpus.alignment import align

    links = align(*([content_key("".join(words)) for words in side] for side in (gold, predicted)))
    in_step = {link.left[0] for link in links if len(link.left) == 1 and link.left == link.right}
    at = next(number for number in range(len(gold) + 1) if number not in in_step)
    lines = [" ".join(side[at]) if at < len(side) else None for side in (gold, predicted)]
    # A merged sentence starts like the first of its parts, so the excerpts open near the first difference.
    shared = Prefix.similarity(lines[0] or "", lines[1] or "")
    start = (lines[0] or "").rfind(" ", 0, max(shared - 15, 0)) + 1
    left, right = (
        "has ended" if line is None else f'has "{"… " * bool(start)}{line[start : start + 50]}"'
        for line in lines
    )
    return f"they part at sentence {at + 1}, where the gold {left} and the prediction {right}"
