"""Strings that the corpus segments or tags in more than one way, and tags that contradict their token."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import islice

from hvulao.audit.faults import Fault, Suspect, Variation, evidence, neighbours, quoted
from hvulao.audit.guidelines import check_tokens
from hvulao.corpus.index import Occurrence, SegmentationIndex
from hvulao.corpus.models import Sentence

# Lao words change class freely (ຢູ່ is "stay" and "at"), so a tag this common is likely a second use.
SECOND_USE_COUNT = 5
SECOND_USE_SHARE = 0.15

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def segmentation_variations(sentences: Sequence[Sentence], index: SegmentationIndex) -> Iterator[Variation]:
    """Segmentations that break a guideline are left out: however common, they are never the remedy."""
    for string, ways in index.inconsistent.items():
        analyses = {}
        for places in ways.values():
            spellings = Counter(sentences[sentence].tokens[start:end] for sentence, start, end in places[:20])
            tokens = spellings.most_common(1)[0][0]
            if not check_tokens(tokens):
                analyses[tokens] = places
        if len(analyses) > 1:
            yield Variation("segmentation", string, analyses)


def tag_variations(
    sentences: Sequence[Sentence], index: SegmentationIndex, tagset: Container[str]
) -> Iterator[Variation]:
    """As with segmentations, a tag that contradicts its token is left out."""
    places: dict[str, dict[str, list[Occurrence]]] = defaultdict(lambda: defaultdict(list))
    for number, sentence in enumerate(sentences):
        for start, tag in enumerate(sentence.pos_tags or ()):
            places[index.keys[number][start]][tag].append(Occurrence(number, start, start + 1))
    for word, tags in places.items():
        order = sorted(tags, key=lambda tag: -len(tags[tag]))
        analyses: dict[tuple[str, ...], list[Occurrence]] = {
            (tag,): tags[tag] for tag in order if not _contradiction(word, tag, tagset)
        }
        if len(analyses) > 1:
            yield Variation("tag", word, analyses)


def minority_places(variation: Variation, index: SegmentationIndex) -> Iterator[Suspect]:
    """Each place without the commonest analysis. It conflicts if its neighbours also have a commoner one."""
    kind, string, analyses = variation
    name = quoted if kind == "segmentation" else "".join
    tally = ", ".join(f"{name(way)} {len(places):,}×" for way, places in islice(analyses.items(), 5))
    usual, total = next(iter(analyses)), sum(map(len, analyses.values()))
    commoner: dict[tuple[str, str], tuple[tuple[str, ...], int]] = {}
    for analysis, places in analyses.items():
        contexts = [neighbours(index.keys[sentence], start, end) for sentence, start, end in places]
        here = Counter(contexts)
        found = quoted(analysis) if kind == "segmentation" else f"{quoted([string])} as {analysis[0]}"
        elsewhere = []
        for place, context in zip(places, contexts, strict=True):
            if context in commoner:
                rival, times = commoner[context]
                message = f"found {found}, but {name(rival)} {times:,}× {_between(*context)}; in all {tally}"
                doubt = (1 - evidence(times, here[context])) * (
                    1 - evidence(len(analyses[rival]), len(places))
                )
                fault = Fault(f"conflicting-{kind}", place.start, place.end, message, rival)
                yield Suspect(place.sentence, fault, 1 - doubt, variation)
            elif analysis is not usual:
                elsewhere.append(place)
        for context, times in here.items():
            commoner.setdefault(context, (analysis, times))

        message = f"found {found}; in all {tally}"
        if kind == "tag" and len(places) >= max(SECOND_USE_COUNT, SECOND_USE_SHARE * total):
            elsewhere, message = (
                elsewhere[:1],
                f"{message}; listed once, as it may be a second use of the word",
            )
        for sentence, start, end in elsewhere:
            fault = Fault(f"inconsistent-{kind}", start, end, message, usual)
            yield Suspect(sentence, fault, evidence(len(analyses[usual]), len(places)), variation)


def _between(left: str, right: str) -> str:
    return f"between the same neighbours, {quoted([left]) if left else 'the start'} and " + (
        quoted([right]) if right else "the end"
    )


def contradicting_tags(sentence: Sentence, tagset: Container[str]) -> Iterator[Fault]:
    for start, (token, tag) in enumerate(zip(sentence.tokens, sentence.pos_tags or (), strict=False)):
        if contradiction := _contradiction(token, tag, tagset):
            nature, expected = contradiction
            message = f"{quoted([token])} is {nature} but tagged {tag}" + "".join(
                f", expected {t}" for t in expected
            )
            yield Fault("contradicting-tag", start, start + 1, message, expected)


def _contradiction(token: str, tag: str, tagset: Container[str]) -> tuple[str, tuple[str, ...]] | None:
    """What the token is, and the tag for that if there is only one."""
    if tag == "PUNCT":
        # Unicode counts the marks of repetition and of omission as letters.
        return ("a word", ()) if any(map(str.isalnum, token.strip("ໆຯ"))) else None
    if tag != "NUM" and "NUM" in tagset and _NUMBER.fullmatch(token):
        return "a number", ("NUM",)
    # Unicode counts these as punctuation, but they are read aloud as words.
    if "PUNCT" in tagset and all(unicodedata.category(c)[0] == "P" and c not in "%&#@" for c in token):
        return "punctuation", ("PUNCT",)
    return None
