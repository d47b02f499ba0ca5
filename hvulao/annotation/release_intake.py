"""Bringing a release into a project: to review its sentences, or only to consult them."""

import json
import logging
from collections import Counter, defaultdict
from pathlib import Path

from hvulao.annotation import precedents
from hvulao.annotation.intake import Intake, printable, take, tidy
from hvulao.annotation.overlay import over_raw
from hvulao.annotation.project import Project, set_setting, setting
from hvulao.annotation.proposals import Proposal, doubt, load_judge, origin_id, store_proposal
from hvulao.annotation.second_readings import choose_second_readings
from hvulao.audit.checks import ranked_suspects
from hvulao.corpus.loading import checksum, load_corpus
from hvulao.corpus.models import Sentence
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset
from hvulao.files.collector import collector_paused
from hvulao.lao.normalisation import content_key
from hvulao.validators.validation import validate

log = logging.getLogger(__name__)


def _without_unknown_tags(sentences: list[Sentence], tagset: Tagset) -> list[Sentence]:
    """The sentences as the other commands load them: one unknown tag costs a sentence all its tags."""
    unknown = {tag for sentence in sentences for tag in sentence.pos_tags or ()}.difference(tagset)
    if unknown:
        log.warning(
            "some words have no tag, because the project's tagset lacks %s; to keep such tags, "
            "start a project with --tagset",
            ", ".join(tag[:20] for tag in sorted(unknown)[:8]),
        )
    return [
        s if unknown.isdisjoint(s.pos_tags or ()) else s.model_copy(update={"pos_tags": None})
        for s in sentences
    ]


def _findings(
    release: Release, sentences: list[Sentence], tagset: Tagset
) -> dict[str | None, list[tuple[int, str]]]:
    """Each sentence's (priority, message): errors first, then the audit's findings, surest first."""
    suspects = ranked_suspects(_without_unknown_tags(sentences, tagset), tagset=tagset)
    faults = validate(release, tagset=tagset).findings
    ranked = [
        *((f.sentence_id, f.rule, f.message) for f in faults if f.severity == "error"),
        *((sentences[s.sentence].id, s.fault.rule, s.fault.message) for s in suspects),
        *((f.sentence_id, f.rule, f.message) for f in faults if f.severity != "error"),
    ]
    found = defaultdict(list)
    for place, (sentence, rule, message) in enumerate(ranked):
        found[sentence].append((len(ranked) - place, f"{rule}: {message}"))
    return found


@collector_paused()
def add_release(project: Project, release: Release, intake: Intake | None = None) -> Intake:
    """Add a release's sentences with their own words and tags as proposals, the flagged ones first."""
    corpus = load_corpus(release, tagset=None)
    everything = [sentence for sentences in corpus.splits.values() for sentence in sentences]
    findings, judge = _findings(release, everything, project.tagset), load_judge()
    intake, seen = intake or Intake(), Counter[precedents.Precedent]()
    with project.writing() as db:
        origin = origin_id(db, {"model": "the release", "checksum": checksum(release)})
        # A sentence that is in two splits stays in the held-out one.
        for split, sentences in sorted(corpus.splits.items(), key=lambda item: item[0] == "train"):
            for sentence in sentences:
                text, place = tidy(sentence.raw or sentence.text), corpus.places[sentence.id]
                source = printable(place.file if release.root else Path(place.file).name)
                if not (number := take(db, intake, text, split, source, place.line, min_letters=0)):
                    continue
                labelling = over_raw(sentence, text, project.tagset)
                words = labelling.words(text)
                proposal = Proposal(number, "release", labelling, doubt(judge, text, labelling))
                if list(map(content_key, words)) != list(map(content_key, sentence.tokens)):
                    note = f"The release's words do not spell this raw line: {sentence.segmented}"
                    proposal = proposal._replace(kind="projected", note=note)
                store_proposal(db, proposal, origin)
                seen.update(precedents.precedents_in(words, labelling.tags))
                if own := findings.get(sentence.id):
                    intake.flagged += 1
                    db.execute(
                        "UPDATE sentences SET priority = ?, findings = ? WHERE id = ?",
                        (own[0][0], json.dumps(list(dict.fromkeys(message for _, message in own))), number),
                    )
        precedents.add(db, seen)
        choose_second_readings(db)
    return intake


@collector_paused()
def add_reference(project: Project, release: Release) -> None:
    """Let annotators see how `release` treats each string, without putting its sentences in the queue."""
    corpus, digest = load_corpus(release, project.tagset), checksum(release)
    seen = Counter(
        precedent
        for sentences in corpus.splits.values()
        for sentence in sentences
        for precedent in precedents.precedents_in(
            sentence.tokens, sentence.pos_tags or [None] * len(sentence.tokens)
        )
    )
    with project.writing() as db:
        if digest not in (known := setting(db, "references") or []):
            precedents.add(db, seen)
            set_setting(db, "references", [*known, digest])
