"""Giving each fault of a split its file, line, sentence and row."""

from functools import cached_property

from hvulao.corpus.aligned import AlignedSplit
from hvulao.corpus.entries import Entry, Layer
from hvulao.corpus.release import LayerName, Release
from hvulao.validators.findings import Finding
from hvulao.validators.rules import RULES


class Recorder:
    def __init__(self, release: Release, split: AlignedSplit) -> None:
        self.split = split
        self.findings: list[Finding] = []
        self.files = {name: release.label(layer.source) for name, layer in split.layers.items()}

    @cached_property
    def _lead_index(self) -> dict[LayerName, dict[int, int]]:
        return {
            name: {j: link.left.start for link in links if link.left for j in link.right}
            for name, links in self.split.links.items()
        }

    def _sentence_id(self, layer: Layer, sentence: int | None) -> str | None:
        lead = self.split.lead
        if sentence is None or lead is None:
            return None
        index = sentence - 1 if layer is lead else self._lead_index.get(layer.name, {}).get(sentence - 1)
        return (
            None
            if index is None or index >= len(lead.entries)
            else self.split.sentence_id(lead.entries[index])
        )

    def at(
        self, rule: str, layer: Layer, line: int, sentence: int | None, message: str, content: str
    ) -> Finding:
        finding = Finding(
            rule,
            RULES[rule].severity,
            self.split.files.name,
            self.files[layer.name],
            line,
            sentence,
            message,
            f"{layer.name}\0{content}",
            self._sentence_id(layer, sentence),
        )
        self.findings.append(finding)
        return finding

    def on(self, rule: str, layer: Layer, entry: Entry, message: str, content: str = "") -> Finding:
        """A finding about a whole entry, known by its text and any further `content`."""
        return self.at(rule, layer, entry.line, entry.number, message, f"{entry.text}\0{content}")
