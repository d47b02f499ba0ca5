"""A split as published, with its layers aligned: where validation and repair both start."""

from dataclasses import dataclass

from hvulao.corpus.alignment import Link, align
from hvulao.corpus.entries import Entry, Layer
from hvulao.corpus.layers import read_layer_leniently
from hvulao.corpus.release import LayerName, SplitFiles
from hvulao.errors import InputError

_PRECEDENCE: tuple[LayerName, ...] = ("segmented", "tagged", "raw")


@dataclass(frozen=True)
class AlignedSplit:
    files: SplitFiles
    layers: dict[LayerName, Layer]
    lead: Layer | None
    """The layer that sets the sentences: the first of segmented, tagged and raw that has any."""
    links: dict[LayerName, list[Link]]
    """For each other layer with sentences, the lead on the left and that layer on the right."""

    def sentence_id(self, entry: Entry) -> str:
        return f"{self.files.name}-{entry.number:04}"


def align_split(files: SplitFiles) -> AlignedSplit:
    # The tagged file is by far the largest, so it is decoded while memory is still free.
    order = sorted(files.layers, key=lambda name: name != "tagged")
    read = (read_layer_leniently(files.layers[name], None if files.may_be_tagged else name) for name in order)
    layers = {layer.name: layer for layer in read}
    filled = [layers[name] for name in _PRECEDENCE if name in layers and layers[name].entries]
    if not filled:
        return AlignedSplit(files, layers, None, {})
    lead, *others = filled
    if lead.name == "segmented" and others and others[-1].name == "raw":
        _refuse_swapped(others[-1], lead)
    keys = [entry.key for entry in lead.entries]
    # Most entries are spelt as one of the lead's, whose key is then theirs too.
    known = {entry.spelling: entry.key for entry in lead.entries}
    links = {o.name: align(keys, [known.get(e.spelling) or e.key for e in o.entries]) for o in others}
    return AlignedSplit(files, layers, lead, links)


def _refuse_swapped(raw: Layer, segmented: Layer) -> None:
    # Raw Lao has about a fifth as many spaces as segmented Lao.
    raw_lines, segmented_lines = (
        [entry.clean for entry in layer.entries[:1000]] for layer in (raw, segmented)
    )
    pairs = list(zip(raw_lines, segmented_lines, strict=False))
    in_raw, in_segmented = (sum(len(pair[side].split()) for pair in pairs) for side in (0, 1))
    raw_size, segmented_size = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    if in_raw > in_segmented + 3 and in_raw * segmented_size > 2 * in_segmented * raw_size:
        raise InputError(
            f"{segmented.source}:1: found far fewer spaces than in the raw layer {raw.source}; "
            "the two look swapped, so exchange them"
        )
