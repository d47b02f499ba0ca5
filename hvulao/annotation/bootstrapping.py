"""Retraining the linear models on what has been accepted, and refreshing the untouched proposals."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hvulao.annotation.labelling import Labelling, parse
from hvulao.annotation.project import PROPOSED_SENTENCES, Project, timestamp
from hvulao.annotation.proposals import (
    SEGMENTER,
    TAGGER,
    Part,
    Proposer,
    described,
    load_proposer,
    pre_annotate,
)
from hvulao.corpus.loading import build_sentence
from hvulao.corpus.models import Sentence
from hvulao.corpus.splits import without
from hvulao.errors import DataError
from hvulao.files.writing import atomic_folder
from hvulao.models.manifest import MANIFEST, read_manifest
from hvulao.training.linear import train_linear
from hvulao.training.pos import train_pos

MIN_SENTENCES = 25
MAX_TRIAL = 300


class _Accepted(NamedTuple):
    sentence: Sentence
    text: str
    labelling: Labelling
    proposal: Labelling | None
    """None where it came from a release, which no model is asked to replace."""


class Trial(NamedTuple):
    """Edits on the latest accepted sentences: what their proposals needed, and what a new model's would."""

    sentences: int
    before: int
    after: int


class Retraining(NamedTuple):
    sentences: int
    trials: dict[str, Trial]
    retrained: list[str]
    refreshed: int


def _accepted(project: Project) -> list[_Accepted]:
    """In the order in which they were handed out."""
    with project.reading() as db:
        rows = db.execute(
            f"""{PROPOSED_SENTENCES} WHERE state = 'accepted'
            ORDER BY (SELECT min(id) FROM reviews WHERE sentence = s.id)"""
        ).fetchall()
    found = []
    for row in rows:
        labelling, text = parse(row["accepted"]), row["text"]
        sentence = build_sentence(
            str(row["id"]), labelling.words(text), text, labelling.full_tags, project.tagset
        )
        proposal = None if row["kind"] in ("release", "projected") else parse(row["proposed"])
        found.append(_Accepted(sentence, text, labelling, proposal))
    return found


def _trial(name: str, current: Proposer, accepted: list[_Accepted], training: list[Sentence]) -> Trial:
    held_out = accepted[-min(len(accepted) // 5, MAX_TRIAL) :]
    rest = without(training, (one.sentence for one in held_out))
    new = (
        replace(current, segmenter=train_linear(rest))
        if name == SEGMENTER
        else replace(current, tagger=train_pos(rest))
    )
    before = after = 0
    for _, text, labelling, proposal in held_out:
        old = labelling.edits_from(proposal or current.tag(text, current.cut(text)))
        if name == SEGMENTER:
            before, after = before + old.boundaries, after + labelling.edits_from(new.cut(text)).boundaries
        else:
            # Over the same cuts as the proposal, or the new tagger would get credit for the annotator's.
            cuts = proposal or current.cut(text)
            before, after = before + old.tags, after + labelling.edits_from(new.tag(text, cuts)).tags
    return Trial(len(held_out), before, after)


def _only_grown(project: Project, name: str, training: int) -> bool:
    """Whether the model to beat is the project's own, from less data. A trial would then measure noise."""
    folder = project.folder / name
    if not folder.is_dir() or read_manifest(folder).get("sentences", 0) > training:
        return False
    with project.reading() as db:
        origins = db.execute(
            """SELECT DISTINCT details FROM sentences s JOIN proposals p ON p.id = proposal
            JOIN origins o ON o.id = origin
            WHERE state = 'untouched' AND kind IN ('model', 'llm', 'fallback')"""
        ).fetchall()
    return all(json.loads(details).get(name) == described(folder) for (details,) in origins)


def retrain(project: Project, corpus: Sequence[Sentence] = (), *, force: bool = False) -> Retraining:
    """Train on the accepted sentences and `corpus`. A model takes over only if it wins its trial."""
    accepted = _accepted(project)
    if len(accepted) < (1 if force else MIN_SENTENCES):
        raise DataError(
            f"{project.folder}: found {len(accepted)} accepted sentences, "
            f"expected {1 if force else MIN_SENTENCES} or more; review some first"
        )
    own = [one.sentence for one in accepted]
    training = [*without(corpus, own), *own]
    usable = {SEGMENTER: accepted, TAGGER: [one for one in accepted if one.sentence.pos_tags]}
    sizes = {SEGMENTER: len(training), TAGGER: sum(bool(sentence.pos_tags) for sentence in training)}
    current, trials, retrained = load_proposer(project), {}, []
    for name, sentences in usable.items():
        if sizes[name] and (force or _only_grown(project, name, sizes[name])):
            retrained.append(name)
        elif len(sentences) >= MIN_SENTENCES:
            trials[name] = trial = _trial(name, current, sentences, training)
            if trial.after < trial.before:
                retrained.append(name)
    for name in retrained:
        model = train_linear(training) if name == SEGMENTER else train_pos(training)
        with atomic_folder(
            project.folder / name, is_ours=lambda folder: (folder / MANIFEST).exists()
        ) as scratch:
            model.save(scratch, sentences=sizes[name], trained=timestamp())
    if not retrained:
        return Retraining(len(accepted), trials, [], 0)
    keep: Part | None = (
        "tags" if TAGGER not in retrained else "boundaries" if SEGMENTER not in retrained else None
    )
    refreshed = pre_annotate(project, load_proposer(project), ("model", "llm", "fallback"), keep)
    return Retraining(len(accepted), trials, retrained, refreshed)
