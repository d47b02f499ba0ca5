"""A release's layers as they were published, with nothing normalised, paired or dropped."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hvulao.corpus.layers import read_layer
from hvulao.corpus.release import LayerName, Release
from hvulao.stats.measures import Sentences
from hvulao.stats.summary import summarise_tokens

WORDED_LAYERS: tuple[LayerName, ...] = ("segmented", "tagged")

LayerSummaries = dict[LayerName, Mapping[str, Any]]


@dataclass(frozen=True)
class PublishedSplit:
    raw_lines: int | None
    words: dict[LayerName, Sentences]
    """Those of `WORDED_LAYERS` that the split has, in that order."""
    tags: Sentences

    def summaries(self) -> LayerSummaries:
        """Table 3 for each layer. Raw lines have no tokens, so only their number is given."""
        raw: LayerSummaries = {} if self.raw_lines is None else {"raw": {"sentences": self.raw_lines}}
        return raw | {layer: summarise_tokens(sentences) for layer, sentences in self.words.items()}


def read_published(release: Release) -> dict[str, PublishedSplit]:
    published = {}
    for name, files in release.splits.items():
        layers = {layer: read_layer(source, layer).entries for layer, source in files.layers.items()}
        published[name] = PublishedSplit(
            raw_lines=len(layers["raw"]) if "raw" in layers else None,
            words={layer: [e.words for e in layers[layer]] for layer in WORDED_LAYERS if layer in layers},
            tags=[tags for entry in layers.get("tagged", ()) if (tags := [t for t in entry.tags or () if t])],
        )
    return published
