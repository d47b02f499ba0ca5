"""Writing a project's accepted sentences as a release, with their provenance and the log of decisions."""

import json
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hvulao.annotation.adjudication import last_decision, readings
from hvulao.annotation.labelling import Labelling, parse
from hvulao.annotation.project import PROPOSED_SENTENCES, Project, sentence_row, timestamp
from hvulao.corpus.layer_formats import tagged_json
from hvulao.corpus.release import DESCRIPTION, PLAIN_NAMES, LayerName
from hvulao.corpus.tagset import TAGS
from hvulao.errors import DataError
from hvulao.files.collector import collector_paused
from hvulao.files.escaping import delimited
from hvulao.files.records import recorded_folder
from hvulao.files.writing import write_text
from hvulao.version import VERSION

log = logging.getLogger(__name__)

PROVENANCE, DECISIONS, TAGSET = "provenance.jsonl", "decisions.tsv", "tagset.txt"
FORMAT_VERSION = 1

_LEFT_OUT = {
    "disputed": "with the adjudicator",
    "awaiting": "awaiting a second reading; --include awaiting takes them",
    "release": "of the release that nobody has reviewed; --include release takes them",
    "projected": "of the release whose words do not spell the raw line, until someone reviews them",
}


class _Entry(NamedTuple):
    sentence: int
    text: str
    labelling: Labelling
    provenance: dict[str, Any]


def _entries(db: sqlite3.Connection, include: Collection[str]) -> dict[str, list[_Entry]]:
    splits = defaultdict(list)
    for row in db.execute(f"{PROPOSED_SENTENCES} WHERE state NOT IN ('disputed', 'discarded') ORDER BY s.id"):
        reviews = readings(db, row["id"])
        if row["state"] == "accepted":
            stored, basis = row["accepted"], "agreed" if len(reviews) > 1 else "reviewed"
        elif row["state"] == "awaiting" and "awaiting" in include:
            stored, basis = reviews[0]["labelling"], "reviewed"
        elif row["kind"] == "release" and "release" in include:
            stored, basis = row["proposed"], "carried-over"
        else:
            continue
        labelling, decision = parse(stored), last_decision(db, row["id"])
        provenance = {
            "sentence": row["id"],
            "source": row["source"],
            "source_line": row["line"],
            "basis": "adjudicated" if decision else basis,
            "proposal": json.loads(row["details"])
            | {"kind": row["kind"], "date": row["made"], "note": row["note"]},
            "edits": labelling.edits_from(parse(row["proposed"]))._asdict(),
            "reviews": [{"by": review["name"], "date": review["saved"]} for review in reviews],
            "decision": decision and {"by": decision["name"], "date": decision["made"]},
        }
        if any(labelling.tags) and not labelling.full_tags:
            provenance["partial_tags"] = labelling.tags
        splits[row["split"]].append(_Entry(row["id"], row["text"], labelling, provenance))
    return splits


def _by_tagging(splits: dict[str, list[_Entry]]) -> Iterator[tuple[str, list[_Entry]]]:
    """A tagged layer has every sentence of its split, so the others need a split of their own."""
    for name, entries in splits.items():
        tagged = [entry for entry in entries if entry.labelling.full_tags]
        if 0 < len(tagged) < len(entries):
            other = f"{name}_untagged"
            while other in splits:
                other += "_"
            log.warning(
                "%s: moved %d without all their tags to the split %s",
                name,
                len(entries) - len(tagged),
                other,
            )
            yield name, tagged
            yield other, [entry for entry in entries if not entry.labelling.full_tags]
        else:
            yield name, entries


def _write_split(folder: Path, entries: list[_Entry]) -> list[LayerName]:
    words = [entry.labelling.words(entry.text) for entry in entries]
    layers: dict[LayerName, Iterable[str]] = {
        "raw": (f"{entry.text}\n" for entry in entries),
        "segmented": (" ".join(own) + "\n" for own in words),
    }
    if entries[0].labelling.full_tags:
        layers["tagged"] = tagged_json(
            zip(own, entry.labelling.tags, strict=True) for own, entry in zip(words, entries, strict=True)
        )
    for layer, pieces in layers.items():
        write_text(folder / PLAIN_NAMES[layer], "".join(pieces))
    return list(layers)


def _spelt_out(text: str, stored: str) -> str:
    labelling = parse(stored)
    pairs = zip(labelling.words(text), labelling.tags, strict=True)
    return " ".join(f"{word}/{tag}" if tag else word for word, tag in pairs)


def _decision_log(db: sqlite3.Connection, ids: dict[int, str]) -> Iterator[list[object]]:
    sides = [f"{column}_{number}" for number in (1, 2) for column in ("reader", "reading", "flag")]
    yield ["date", "adjudicator", "sentence", "id", "text", *sides, "outcome", "decision", "reason"]
    for d in db.execute("SELECT d.*, name FROM decisions d JOIN people p ON p.id = person ORDER BY d.id"):
        number, text = d["sentence"], sentence_row(db, d["sentence"])["text"]
        cells = [
            c
            for r in readings(db, number)
            for c in (r["name"], _spelt_out(text, r["labelling"]), r["comment"])
        ]
        outcome = ["accepted", _spelt_out(text, d["labelling"])] if d["labelling"] else ["discarded", ""]
        cells += [""] * (len(sides) - len(cells))
        yield [d["made"], d["name"], number, ids.get(number, ""), text, *cells, *outcome, d["reason"]]


def _note_left_out(db: sqlite3.Connection, include: Collection[str]) -> None:
    waiting = db.execute(
        """SELECT total(state = 'disputed') AS disputed, total(state = 'awaiting') AS awaiting,
        total(state IN ('untouched', 'open') AND kind = 'release') AS release,
        total(state IN ('untouched', 'open') AND kind = 'projected') AS projected
        FROM sentences s JOIN proposals p ON p.id = proposal"""
    ).fetchone()
    for group, why in _LEFT_OUT.items():
        if waiting[group] and group not in include:
            log.info("left out %s %s", f"{waiting[group]:,.0f}", why)
    for name, count in db.execute(
        """SELECT name, count(*) FROM reviews JOIN people ON people.id = person
        WHERE state = 'draft' AND revision > 0 GROUP BY name"""
    ):
        log.warning("left out the edits to %d that %s has not accepted yet", count, name)


@collector_paused()
def export(project: Project, target: Path, include: Collection[str] = ()) -> dict[str, int]:
    """Write the release, and give each split's size.

    `include` may name `awaiting`, for sentences with one of their two readings, and `release`, for those that
    came sound from a release and that nobody has finished.
    """
    with project.reading() as db:
        splits = dict(_by_tagging(_entries(db, include)))
        ids = {
            e.sentence: f"{name}-{n:04}" for name, entries in splits.items() for n, e in enumerate(entries, 1)
        }
        decisions = delimited(_decision_log(db, ids))
        _note_left_out(db, include)
    if not splits:
        raise DataError(
            f"{project.folder}: no sentence is accepted yet; review some with `hvulao annotate serve`"
        )
    with recorded_folder(target, "annotate", [project.path]) as folder:
        described = {
            name: {"sentences": len(entries), "layers": _write_split(folder / name, entries)}
            for name, entries in splits.items()
        }
        records = ({"id": ids[e.sentence]} | e.provenance for entries in splits.values() for e in entries)
        write_text(folder / PROVENANCE, "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records))
        write_text(folder / DECISIONS, decisions)
        if project.tagset != TAGS:
            write_text(folder / TAGSET, "".join(f"{tag}\n" for tag in project.tagset))
        manifest = {"format_version": FORMAT_VERSION, "hvulao": VERSION, "date": timestamp()}
        write_text(folder / DESCRIPTION, json.dumps(manifest | {"splits": described}, indent=2) + "\n")
    return {name: len(entries) for name, entries in splits.items()}
