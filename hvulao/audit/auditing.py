"""Auditing a release: its likely faults of annotation, as findings in the order to fix them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hvulao.audit.checks import ranked_suspects, score
from hvulao.audit.faults import Suspect
from hvulao.audit.rules import RULES
from hvulao.audit.tag_places import TagPlaces
from hvulao.corpus.aligned import align_split
from hvulao.corpus.loading import Corpus, corpus_of
from hvulao.corpus.locate import find_release
from hvulao.corpus.models import Sentence
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset, read_tagset
from hvulao.files.collector import collector_paused
from hvulao.lao.normalisation import content_key
from hvulao.validators.findings import Finding, Report

_IDENTIFYING_CHARACTERS = 200


@dataclass(slots=True, kw_only=True)
class AuditFinding(Finding):
    """`found` and `expected` are tokens joined by spaces, or for a fault in a tag the two tags."""

    suspect: Suspect = field(repr=False)

    @property
    def token(self) -> int:
        """The number of the first token at fault, from 1."""
        return self.suspect.fault.start + 1

    @property
    def score(self) -> float:
        return round(score(self.suspect), 4)

    def extra(self) -> dict[str, object]:
        return {"token": self.token, "found": self.found, "suggestion": self.expected, "score": self.score}


@dataclass(frozen=True, kw_only=True, repr=False)
class AuditReport(Report):
    sentences: list[Sentence]
    """All splits together. A finding's `suspect` points into this list."""


def _load(release: Release, tagset: Tagset | None) -> tuple[Corpus, dict[str, TagPlaces]]:
    aligned = list(map(align_split, release.splits.values()))
    corpus = corpus_of(release, aligned, tagset)
    return corpus, {s.files.name: TagPlaces(release, s) for s in aligned if "tagged" in s.layers}


@collector_paused()
def audit(
    release: Release | str | os.PathLike[str] | None = None,
    *,
    tagset: str | Path | Iterable[str] | None = None,
    model_check: bool = False,
) -> AuditReport:
    """Find the likely faults in the repaired sentences, surest first. Nothing is rewritten.

    The splits are pooled, so a convention that differs between them shows too.
    """
    opened = release if isinstance(release, Release) else find_release(release)
    corpus, tag_places = _load(opened, None if tagset is None else read_tagset(tagset))
    sentences = [sentence for rows in corpus.splits.values() for sentence in rows]
    splits = [name for name, rows in corpus.splits.items() for _ in rows]
    # A baseline still knows a finding once other words of its sentence have been resegmented.
    identity = cache(lambda number: content_key("".join(sentences[number].tokens))[:_IDENTIFYING_CHARACTERS])

    findings: list[Finding] = []
    for suspect in ranked_suspects(sentences, tagset=corpus.tagset, model_check=model_check):
        fault, sentence, split = suspect.fault, sentences[suspect.sentence], splits[suspect.sentence]
        found = words = " ".join(sentence.tokens[fault.start : fault.end])
        place = corpus.places[sentence.id]
        if fault.is_about_tag and sentence.pos_tags:
            place, found = tag_places[split].of(sentence.id, fault.start), sentence.pos_tags[fault.start]
        findings.append(
            AuditFinding(
                fault.rule,
                RULES[fault.rule].severity,
                split,
                *place,
                fault.message,
                f"{identity(suspect.sentence)}\0{words}\0{found}",
                sentence.id,
                found,
                " ".join(fault.suggestion) or None,
                suspect=suspect,
            )
        )
    root = opened.root if isinstance(opened.root, Path) else None
    return AuditReport(findings, RULES, root, sentences=sentences)
