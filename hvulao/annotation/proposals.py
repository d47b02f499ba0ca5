"""Proposals: making them with a segmenter and a tagger, weighing their doubt, and storing them."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from hvulao.annotation.labelling import Labelling, parse
from hvulao.annotation.project import Project, timestamp
from hvulao.errors import InputError
from hvulao.models.linear import LinearSegmenter
from hvulao.models.loading import load_segmenter, load_tagger
from hvulao.models.manifest import MANIFEST, read_manifest
from hvulao.models.protocols import Segmenter, Tagger
from hvulao.version import VERSION

SEGMENTER, TAGGER = "segmenter", "tagger"
"""The folders of a project that hold its retrained models."""

Part = Literal["boundaries", "tags"]

_BATCH = 500
_LOG_ODDS_PER_MARGIN = 2.2
"""Fitted on the validation split."""


class Proposal(NamedTuple):
    sentence: int
    kind: str
    labelling: Labelling
    doubt: float
    note: str | None = None


def load_judge(folder: Path | None = None) -> LinearSegmenter:
    """The linear model in `folder`, or the built-in one."""
    if not isinstance(judge := load_segmenter(folder), LinearSegmenter):
        raise InputError(
            f"{folder}: not a linear segmenter; move it out of the project, and give it as --model"
        )
    return judge


def doubt(judge: LinearSegmenter, text: str, labelling: Labelling) -> float:
    """How many of the labelling's splits and joins a linear model expects to be wrong, scaled for length.

    The plain number would put long sentences first. Dividing by the root of the length teaches a model as
    much from a fifth fewer words.
    """
    against = np.array(judge.gap_scores(text), np.float64)
    against[list(labelling.starts)] *= -1
    return float((1 + np.tanh(_LOG_ODDS_PER_MARGIN * against / 2)).sum() / 2 / np.sqrt(len(text)))


@dataclass(frozen=True)
class Proposer:
    segmenter: Segmenter
    tagger: Tagger | None
    judge: LinearSegmenter
    """The linear model whose margins order the queue, whatever made the proposal."""
    details: Mapping[str, object]

    def cut(self, text: str) -> Labelling:
        return Labelling.of(dict.fromkeys([0, *(start for start, _ in self.segmenter.spans(text))]))

    def tag(self, text: str, labelling: Labelling) -> Labelling:
        if self.tagger is None:
            return labelling
        return Labelling(starts=labelling.starts, tags=tuple(self.tagger.tag(labelling.words(text))))

    def propose(self, sentence: sqlite3.Row, keep: Part | None = None) -> Proposal:
        """A proposal for a row of `untouched`. `keep` is the part of its present one that stands."""
        text, old = sentence["text"], parse(sentence["labelling"]) if keep and sentence["labelling"] else None
        labelling = self.tag(text, old if old and keep == "boundaries" else self.cut(text))
        if old and keep == "tags":
            kept = old.tag_at
            labelling = Labelling.of(
                {start: kept.get(start) or tag for start, tag in labelling.tag_at.items()}
            )
        return Proposal(sentence["id"], "model", labelling, doubt(self.judge, text, labelling))


def described(model: str | Path) -> dict[str, Any]:
    """A model's name, and what its manifest says of its data. Never a path, for this is exported."""
    folder = Path(model)
    manifest = read_manifest(folder) if (folder / MANIFEST).is_file() else {}
    kept = {
        key: manifest[key] for key in ("kind", "data_checksum", "sentences", "trained") if key in manifest
    }
    return {"name": folder.resolve().name} | kept


def load_proposer(project: Project, model: str | Path | None = None, tagger: Path | None = None) -> Proposer:
    """The models given; else the project's retrained ones; else the built-in segmenter, and no tags."""
    own = project.folder / SEGMENTER if (project.folder / SEGMENTER).is_dir() else None
    if tagger is None and (project.folder / TAGGER).is_dir():
        tagger = project.folder / TAGGER
    if tagger and (foreign := sorted(set(read_manifest(tagger).get("tagset", ())) - set(project.tagset))):
        raise InputError(
            f"{tagger}: gives tags that the project's tagset lacks ({', '.join(foreign[:8])}); "
            "give another tagger, or start a project with `hvulao annotate init --tagset`"
        )
    judge = load_judge(own)
    segmenter = judge if model is None else load_segmenter(model)
    chosen = model or own
    unnamed = "the retrained segmenter" if own else "the built-in segmenter"
    details = {
        "model": Path(model).resolve().name if model else unnamed,
        "segmenter": described(chosen) if chosen else None,
        "tagger": described(tagger) if tagger else None,
        "hvulao": VERSION,
    }
    judge = segmenter if isinstance(segmenter, LinearSegmenter) else judge
    return Proposer(segmenter, load_tagger(tagger) if tagger else None, judge, details)


def origin_id(db: sqlite3.Connection, details: Mapping[str, object]) -> int:
    text = json.dumps(details, sort_keys=True)
    db.execute("INSERT INTO origins (details) VALUES (?) ON CONFLICT DO NOTHING", (text,))
    return int(db.execute("SELECT id FROM origins WHERE details = ?", (text,)).fetchone()[0])


def store_proposal(db: sqlite3.Connection, proposal: Proposal, origin: int) -> bool:
    """Make this the sentence's proposal, unless someone has been shown the last one."""
    row = db.execute(
        "SELECT proposal FROM sentences WHERE id = ? AND state = 'untouched'", (proposal.sentence,)
    ).fetchone()
    if row is None:
        return False
    # An LLM's proposals were paid for, so they stay on record.
    db.execute("DELETE FROM proposals WHERE id = ? AND kind = 'model'", (row[0],))
    stored = db.execute(
        "INSERT INTO proposals (sentence, kind, origin, labelling, note, made) VALUES (?, ?, ?, ?, ?, ?)",
        (
            proposal.sentence,
            proposal.kind,
            origin,
            proposal.labelling.model_dump_json(),
            proposal.note,
            timestamp(),
        ),
    )
    db.execute(
        "UPDATE sentences SET proposal = ?, doubt = ? WHERE id = ?",
        (stored.lastrowid, proposal.doubt, proposal.sentence),
    )
    return True


def untouched(project: Project, replacing: Sequence[str]) -> list[sqlite3.Row]:
    """The sentences that nobody has seen, and whose proposal is absent or of a kind in `replacing`."""
    with project.reading() as db:
        return db.execute(
            """SELECT s.id, text, labelling FROM sentences s LEFT JOIN proposals p ON p.id = s.proposal
            WHERE state = 'untouched' AND (kind IS NULL OR kind IN (SELECT value FROM json_each(?)))
            ORDER BY s.id""",
            (json.dumps(list(replacing)),),
        ).fetchall()


def pre_annotate(
    project: Project, proposer: Proposer, replacing: Sequence[str] = (), keep: Part | None = None
) -> int:
    """Propose where there is no proposal, or an untouched one of a kind in `replacing`. Gives the number."""
    with project.writing() as db:
        origin = origin_id(
            db, {**proposer.details, "kept_from_last_proposal": keep} if keep else proposer.details
        )
    sentences, stored = untouched(project, replacing), 0
    # Short transactions, so that people can go on saving meanwhile.
    for start in range(0, len(sentences), _BATCH):
        proposals = [proposer.propose(sentence, keep) for sentence in sentences[start : start + _BATCH]]
        with project.writing() as db:
            stored += sum(store_proposal(db, proposal, origin) for proposal in proposals)
    return stored
