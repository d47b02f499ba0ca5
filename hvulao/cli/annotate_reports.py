"""What the `hvulao annotate` commands print."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hvulao.evaluation.tables import text_table
from hvulao.files.escaping import visible

if TYPE_CHECKING:
    from hvulao.annotation.bootstrapping import Retraining
    from hvulao.annotation.intake import Intake

_HISTORY_ROWS = 20
"""A longer history is sampled evenly, back from the latest. The JSON has all of it."""

_STATES = {"open": "being read", "awaiting": "awaiting a second reading", "disputed": "with the adjudicator"}


def sentences(count: int) -> str:
    return f"{count:,} sentence{'' if count == 1 else 's'}"


def intake_report(intake: "Intake", listing: Path | None) -> str:
    extras = [f"{count:,} {what}" for what in ("normalised", "flagged") if (count := getattr(intake, what))]
    lines = [f"added {sentences(intake.added)}" + (f" ({', '.join(extras)})" if extras else "")]
    if listing:
        lines.append(visible(f"dropped {len(intake.dropped):,}, listed in {listing}"))
        lines += [f"{count:>7,}  {reason}" for reason, count in intake.reasons.most_common()]
    return "\n".join(lines)


def retraining_report(retraining: "Retraining", with_corpus: bool) -> str:
    lines = [
        f"{name}: on the latest {trial.sentences:,} sentences the proposals needed {trial.before:,} edits, "
        f"and a new model's would need {trial.after:,}"
        for name, trial in retraining.trials.items()
    ]
    if retraining.retrained:
        lines.append(
            f"retrained the {' and the '.join(retraining.retrained)} on {retraining.sentences:,} accepted "
            f"sentences, and refreshed {retraining.refreshed:,} proposals"
        )
    else:
        hint = "" if with_corpus else ", or add the corpus with --corpus RELEASE"
        lines.append(f"no new model did better, so the proposals stand; review more sentences{hint}")
    return "\n".join(lines)


def _figure(value: float | None) -> str:
    return "not measured" if value is None else f"{value:.3f}"


def status_report(status: dict[str, Any]) -> str:
    states = ", ".join(
        f"{count:,} {_STATES.get(state, state)}" for state, count in status["states"].items() if count
    )
    lines = [
        f"{sentences(status['sentences'])}: {states}",
        "proposals: " + ", ".join(f"{count:,} {kind}" for kind, count in status["proposals"].items()),
    ]
    if status["unchanged"] is not None:
        lines.append(f"accepted unchanged: {status['unchanged']:.1%}")
    if agreed := status["agreement"]:
        lines.append(
            f"agreement on {sentences(agreed['sentences'])} read twice: "
            f"word F1 {_figure(agreed['word_f1'])}, "
            f"boundary kappa {_figure(agreed['boundary_kappa'])}, tag kappa {_figure(agreed['tag_kappa'])}"
        )
    else:
        lines.append("agreement: no sentence has been read twice yet")
    if status["people"]:
        rows = [[p["name"], p["role"], f"{p['reviews']:,}", f"{p['decisions']:,}"] for p in status["people"]]
        lines += ["", text_table([["person", "role", "reviews", "decisions"], *rows], left=2)]
    if status["history"]:
        rows, reached = [], 0
        for block in status["history"]:
            span, reached = f"{reached + 1:,}–{reached + block['reviews']:,}", reached + block["reviews"]
            edits = (f"{block[f'{kind}_edits_per_100']:.0f}" for kind in ("boundary", "tag"))
            rows.append([span, block["until"][:10], f"{block['unchanged']:.0%}", *edits])
        heading = ["reviews", "until", "unchanged", "boundary edits per 100", "tag edits per 100"]
        lines += ["", text_table([heading, *rows[:: -math.ceil(len(rows) / _HISTORY_ROWS)][::-1]])]
    return "\n".join(lines)
