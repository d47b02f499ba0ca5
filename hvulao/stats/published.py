"""A release's layers as they were published, with nothing normalised, paired or dropped."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hvulao.corpus.entries import Entry
from hvulao.corpus.layers import read_layer, read_layer_leniently, require_decoded, unreadable_part
from hvulao.corpus.release import LayerName, Release, SplitFiles
from hvulao.stats.measures import Sentences
from hvulao.stats.summary import summarise_tokens

log = logging.getLogger(__name__)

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
        layers = {layer: _entries(release, files, layer) for layer in files.layers}
        published[name] = PublishedSplit(
            raw_lines=len(layers["raw"]) if "raw" in layers else None,
            words={layer: [e.words for e in layers[layer]] for layer in WORDED_LAYERS if layer in layers},
            tags=[tags for entry in layers.get("tagged", ()) if (tags := [t for t in entry.labels if t])],
        )
    return published


def _entries(release: Release, files: SplitFiles, name: LayerName) -> list[Entry]:
    source = files.layers[name]
    if name != "tagged" or "segmented" not in files.layers:
        return read_layer(source, name).entries
    # As in the loader, a broken tagged file does not stop the work when another layer has the words.
    layer = read_layer_leniently(source, name)
    require_decoded(layer)
    if flaw := unreadable_part(layer):
        log.warning(f"{release.label(source)}:{flaw.line}: {flaw.message}; only the readable part is counted")
    return layer.entries
