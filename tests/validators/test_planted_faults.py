"""Any one fault in a sound release gives one finding, at its place; and repair undoes what it can."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hvulao
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import PLAIN_NAMES, open_release
from hvulao.validators.repairing import repair
from tests.releases import sound_split, write_split

SIZE = 12
ALL = ("raw", "segmented", "tagged")


def edit_first_word(entries, at, edit):
    if isinstance(entries[at], str):
        entries[at] = edit(entries[at])
    else:
        entries[at][0]["word"] = edit(entries[at][0]["word"])


def insert(text):
    return lambda entries, at, layer: edit_first_word(entries, at, lambda word: word[:1] + text + word[1:])


def merge(entries, at, layer):
    glue = {"raw": "", "segmented": " ", "tagged": []}[layer]
    entries[at : at + 2] = [entries[at] + glue + entries[at + 1]]


def cut(entries, at, layer):
    entry = entries[at]
    if layer == "segmented":
        entries[at : at + 1] = entry.split(" ", 1)
    else:
        entries[at : at + 1] = [entry[:2], entry[2:]]


def move(entries, at, layer):
    entries.insert(at, entries.pop((at + 5) % SIZE) if at + 5 < SIZE else entries.pop(0))


def add(entries, at, layer):
    entries.insert(at, getattr(sound_split(1, seed=-10_000), layer)[0])


def blank(entries, at, layer):
    entries[at] = entries[at][:0]


def relabel(entries, at, layer):
    entries[at][-1]["label"] = "NOUN"


def hide_in_tag(entries, at, layer):
    entries[at][-1]["label"] += "\u200b"


def part_with(space):
    def plant(entries, at, layer):
        entries[at] = entries[at].replace(" ", space, 1)

    return plant


def misshape(entries, at, layer):
    entries[at][1] = {"text": entries[at][1]["word"]}


def resegment(entries, at, layer):
    entries[at] = entries[at].replace(" ", "", 1)


# The rule, how to break it, the layers it can be broken in, and whether repair restores every row.
FAULTS = [
    ("zero-width", insert("\u200b"), ALL, True),
    ("zero-width", insert("\ufeff"), ALL, True),
    ("zero-width", hide_in_tag, ("tagged",), True),
    ("control-character", insert("\x1b"), ALL, True),
    ("control-character", insert("\x9f"), ALL, True),
    *(("control-character", part_with(space), ("segmented",), True) for space in "\t\x0b\x0c\x1f\x85"),
    ("merged-sentences", merge, ("raw", "tagged"), True),
    ("merged-sentences", merge, ("segmented",), False),
    ("split-sentence", cut, ("tagged",), True),
    ("split-sentence", cut, ("raw", "segmented"), False),
    ("missing-sentence", lambda entries, at, layer: entries.pop(at), ALL, False),
    ("extra-sentence", add, ("raw", "tagged"), True),
    ("extra-sentence", add, ("segmented",), False),
    ("moved-sentence", move, ("raw", "tagged"), True),
    ("moved-sentence", move, ("segmented",), False),
    ("empty-sentence", blank, ALL, False),
    ("empty-sentence", lambda entries, at, layer: entries.insert(at, entries[at][:0]), ALL, False),
    (
        "empty-token",
        lambda entries, at, layer: entries[at].append({"word": "", "label": "N"}),
        ("tagged",),
        True,
    ),
    ("empty-token", lambda entries, at, layer: entries[at][1].update(word=""), ("tagged",), False),
    ("unknown-tag", relabel, ("tagged",), False),
    ("json-shape", misshape, ("tagged",), False),
    ("not-the-join", resegment, ("segmented",), False),
    ("not-the-join", insert("ຮ"), ("segmented", "tagged"), False),
]


@pytest.mark.parametrize(
    ("rule", "plant", "layer", "mendable"),
    [(rule, plant, layer, mendable) for rule, plant, layers, mendable in FAULTS for layer in layers],
)
@settings(max_examples=8)
@given(seed=st.integers(0, 9999), at=st.integers(0, SIZE - 2))
def test_one_fault_is_one_finding_at_its_place(rule, plant, layer, mendable, seed, at):
    split = sound_split(SIZE, seed)
    with tempfile.TemporaryDirectory() as scratch:
        sound = write_split(Path(scratch, "sound", "test"), split)
        plant(getattr(split, layer), at, layer)
        damaged = write_split(Path(scratch, "damaged", "test"), split)

        found = [(f.rule, f.file, f.sentence) for f in hvulao.validate(damaged).findings]
        assert found == [(rule, f"test/{PLAIN_NAMES[layer]}", at + 1)]

        once, twice = Path(scratch, "once"), Path(scratch, "twice")
        repair(open_release(damaged), once)
        assert not repair(open_release(once), twice).changes
        for name in PLAIN_NAMES.values():
            assert (once / "test" / name).read_bytes() == (twice / "test" / name).read_bytes()
        if mendable:
            assert hvulao.validate(once).findings == []
            assert load_corpus(open_release(once)).splits == load_corpus(open_release(sound)).splits


@given(seed=st.integers(0, 9999))
def test_a_sound_release_has_no_findings(seed):
    with tempfile.TemporaryDirectory() as scratch:
        assert hvulao.validate(write_split(Path(scratch, "test"), sound_split(SIZE, seed))).findings == []


@given(seed=st.integers(0, 9999), rng=st.randoms(use_true_random=False))
def test_however_the_tagged_layer_is_damaged_no_tag_lands_on_another_word(seed, rng):
    split, truth = sound_split(30, seed), sound_split(30, seed)
    for plant in rng.choices([merge, cut, move, add, blank, relabel, misshape, insert("ຮ")], k=8):
        at = rng.randrange(len(split.tagged) - 1)
        if len(split.tagged[at]) > 2 and all("word" in item for item in split.tagged[at]):
            plant(split.tagged, at, "tagged")
    with tempfile.TemporaryDirectory() as scratch:
        rows = load_corpus(open_release(write_split(Path(scratch, "train"), split))).split("train")

    assert [row.segmented for row in rows] == truth.segmented
    tagged = [(row, entry) for row, entry in zip(rows, truth.tagged, strict=True) if row.pos_tags]
    assert len(tagged) >= 20
    assert all([token.model_dump() for token in row.tagged] == entry for row, entry in tagged)
