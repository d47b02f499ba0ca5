"""Counting a release: its repaired sentences, or its layers as they were published."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import Literal, NotRequired, TypedDict

from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import LayerName, Release
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import DataError
from hvulao.files.collector import collector_paused
from hvulao.stats import measures
from hvulao.stats.measures import AgainstTrain, Duplicates, Sentences
from hvulao.stats.paper import Comparison, compare
from hvulao.stats.published import LayerSummaries, PublishedSplit, read_published
from hvulao.stats.summary import Summary, summarise_tokens


class SplitStatistics(Summary):
    hapaxes: int
    hapax_share: float
    length_percentiles: dict[int, int]
    length_bins: dict[str, int]
    tagged_sentences: int
    tags: dict[str, int]
    frequent_words: dict[str, int]
    vocabulary_growth: dict[int, int]
    duplicates: Duplicates
    against_train: AgainstTrain | None
    repaired_sentences: NotRequired[int]
    repairs: NotRequired[dict[str, int]]
    layer: NotRequired[LayerName]
    """As published: the layer whose words these figures count."""


class Statistics(TypedDict):
    """What `hvulao stats --format json` prints."""

    counted: Literal["repaired", "as-published"]
    splits: dict[str, SplitStatistics]
    coverage: float | None
    """The share of test's types that train has, where the release has both."""
    layers: NotRequired[dict[str, LayerSummaries]]
    paper: NotRequired[list[Comparison]]
    note: NotRequired[str]


_Counted = tuple[dict[str, Sentences], dict[str, SplitStatistics]]


@collector_paused()
def count_release(
    release: Release,
    *,
    as_published: bool = False,
    compare_paper: bool = False,
    tagset: Tagset | None = TAGS,
    top: int = 20,
) -> Statistics:
    """Every figure of `release`, with the `top` most frequent words of each split."""
    published = read_published(release) if as_published or compare_paper else {}
    words, splits = (
        _count_published(published, top) if as_published else _count_repaired(release, tagset, top)
    )
    test = splits["test"]["against_train"] if "test" in splits else None
    statistics: Statistics = {
        "counted": "as-published" if as_published else "repaired",
        "splits": splits,
        "coverage": test["coverage"] if test else None,
    }
    if published:
        statistics["layers"] = {name: split.summaries() for name, split in published.items()}
    if compare_paper:
        statistics["paper"] = compare(words, published)
    return statistics


def _count_repaired(release: Release, tagset: Tagset | None, top: int) -> _Counted:
    rows = load_corpus(release, tagset=tagset).splits
    words: dict[str, Sentences] = {name: [row.tokens for row in rows[name]] for name in rows}
    splits = {}
    for name in words:
        tags = [row.pos_tags for row in rows[name] if row.pos_tags]
        repairs = [row.repairs for row in rows[name] if row.repairs]
        splits[name] = _count_split(name, words, tags, top)
        splits[name]["repaired_sentences"] = len(repairs)
        splits[name]["repairs"] = measures.frequencies(repairs)
    return words, splits


def _count_published(published: Mapping[str, PublishedSplit], top: int) -> _Counted:
    leading = {name: next(iter(split.words)) for name, split in published.items() if split.words}
    words = {name: published[name].words[layer] for name, layer in leading.items()}
    if not any(map(any, words.values())):
        raise DataError(f"{', '.join(published)}: no words to count; give a segmented or a tagged layer")
    splits = {}
    for name, layer in leading.items():
        splits[name] = _count_split(name, words, published[name].tags, top)
        splits[name]["layer"] = layer
    return words, splits


def _count_split(name: str, words: Mapping[str, Sentences], tags: Sentences, top: int) -> SplitStatistics:
    sentences, train = words[name], None if name == "train" else words.get("train")
    frequencies = measures.frequencies(sentences)
    lengths = list(map(len, sentences))
    hapaxes = list(frequencies.values()).count(1)
    return {
        **summarise_tokens(sentences),  # type: ignore[typeddict-item]
        "hapaxes": hapaxes,
        "hapax_share": measures.share(hapaxes, len(frequencies)),
        "length_percentiles": measures.length_percentiles(lengths),
        "length_bins": measures.length_bins(lengths),
        "tagged_sentences": len(tags),
        "tags": measures.frequencies(tags),
        "frequent_words": dict(islice(frequencies.items(), top)),
        "vocabulary_growth": measures.vocabulary_growth(sentences),
        "duplicates": measures.duplicates(sentences),
        "against_train": None if train is None else measures.against_train(sentences, train),
    }


def tags_by_frequency(splits: Mapping[str, SplitStatistics]) -> list[str]:
    """The tags of all the splits together, the most frequent first."""
    totals = sum((Counter(split["tags"]) for split in splits.values()), Counter[str]())
    return [tag for tag, _ in totals.most_common()]
