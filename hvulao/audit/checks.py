"""Running every check over a list of sentences, and ranking what they find."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain

from hvulao.audit.consistency import (
    contradicting_tags,
    minority_places,
    segmentation_variations,
    tag_variations,
)
from hvulao.audit.faults import Fault, Suspect, evidence, neighbours
from hvulao.audit.guidelines import guideline_faults
from hvulao.audit.rules import SECOND_TIER
from hvulao.audit.spaces import typed_spaces
from hvulao.audit.spelling import MixedSpelling, spelling_faults
from hvulao.corpus.index import SegmentationIndex
from hvulao.corpus.models import Sentence
from hvulao.corpus.tagset import TAGS, Tagset

RULE_WEIGHT = 99
"""A written rule counts as this many cases against whatever breaks it."""


def score(suspect: Suspect) -> float:
    """From 0 to 1, and above 0.5 for the near certain. It orders findings, and is not a probability."""
    return (suspect.evidence + (suspect.fault.rule not in SECOND_TIER)) / 2


def ranked_suspects(
    sentences: Sequence[Sentence], *, tagset: Tagset | None = None, model_check: bool = False
) -> list[Suspect]:
    """Surest first, and otherwise in the corpus's order."""
    used = {tag for sentence in sentences for tag in sentence.pos_tags or ()}
    tags = tagset or (TAGS if used.issubset(TAGS) else used)
    suspects = list(_broken_rules(sentences, tags))
    index = SegmentationIndex(sentence.tokens for sentence in sentences)
    for variation in chain(segmentation_variations(sentences, index), tag_variations(sentences, index, tags)):
        suspects += minority_places(variation, index)
    if model_check:
        from hvulao.audit.model_check import model_suspects

        suspects += model_suspects(sentences)
    return sorted(suspects, key=lambda s: (-score(s), s.sentence, s.fault.start, s.fault.end, s.fault.rule))


def _broken_rules(sentences: Sequence[Sentence], tags: Container[str]) -> Iterator[Suspect]:
    """A slip that is rare, and whose remedy is a common word, ranks above a habit."""
    mixed = MixedSpelling([sentence.tokens for sentence in sentences])
    found = []
    for number, (sentence, spaced) in enumerate(zip(sentences, typed_spaces(sentences), strict=True)):
        tokens = sentence.tokens
        faults = [*spelling_faults(tokens), *mixed.faults(tokens), *guideline_faults(tokens, spaced)]
        faults += contradicting_tags(sentence, tags)
        # The pieces of `& # 91 ;` would otherwise be taken for a hashtag or for attached punctuation.
        entities = {i for f in faults if f.rule == "html-entity" for i in range(f.start, f.end)}
        found += [
            (number, fault, tokens[fault.start : fault.end])
            for fault in faults
            if fault.rule == "html-entity" or fault.start not in entities
        ]
    words = Counter(chain.from_iterable(sentence.tokens for sentence in sentences))
    repeats = Counter((fault.rule, tokens) for _, fault, tokens in found)
    for number, fault, tokens in found:
        support = min((words[word] for word in _words_left(fault, sentences[number].tokens)), default=0)
        yield Suspect(number, fault, evidence(RULE_WEIGHT + support, repeats[fault.rule, tokens]))


def _words_left(fault: Fault, tokens: Sequence[str]) -> Sequence[str]:
    """The words that would stand in a fault's place once it was mended."""
    word, (before, after) = tokens[fault.start], neighbours(tokens, fault.start, fault.end)
    rejoined = {"starts-with-mark": [before + word], "ends-in-leading-vowel": [word + after]}
    return [word] if fault.is_about_tag else rejoined.get(fault.rule, fault.suggestion)
