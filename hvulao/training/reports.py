"""Scores beside the paper's: the summary of some runs, its table and plot, and the model card."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any

from hvulao.evaluation.tables import markdown_table, text_table
from hvulao.files.escaping import markdown, visible
from hvulao.files.writing import write_text
from hvulao.training.comparison_tables import QUOTED
from hvulao.training.folders import as_json
from hvulao.training.recipes import RECIPES
from hvulao.training.selection import HELD_OUT
from hvulao.training.settings import Settings

Scores = dict[str, Any]

# Precision, recall and F1 by training sentences: the paper's Table 4, and Table 5 for mBERT.
PUBLISHED = {
    "XLM-R": {
        2000: (0.64, 0.46, 0.53),
        4000: (0.73, 0.64, 0.68),
        6000: (0.69, 0.75, 0.72),
        8000: (0.70, 0.75, 0.73),
        10000: QUOTED["XLM-R base"],
    },
    "mBERT": {10000: QUOTED["mBERT"]},
}
# Sentences and tokens, as the segmented file has them; the paper counts 15,730.
_PAPERS_TEST = (1000, 15726)
_MEASURES = {"precision": "P", "recall": "R", "f1": "F1"}
_COLUMNS = _MEASURES | {"strict_f1": "Strict F1", "accuracy": "Accuracy"}


def summarise(runs: Sequence[tuple[Settings, Scores]]) -> dict[str, Any]:
    """A row for each size with the mean and deviation over its seeds, and the paper's nearest rows."""
    settings, scores = runs[0]
    rows: list[dict[str, Any]] = []
    for size in sorted({s.train_size for s, _ in runs}):
        by_seed = {s.seed: _figures(each) for s, each in runs if s.train_size == size}
        columns = {name: [figures[name] for figures in by_seed.values()] for name in _figures(scores)}
        # The authors give the population deviation.
        spread = {name: {"mean": fmean(c), "deviation": pstdev(c)} for name, c in columns.items()}
        rows.append({"train_size": size, "seeds": list(by_seed), **spread})
    base = settings.fine_tuning.base_model if settings.fine_tuning else ""
    system = "mBERT" if "bert-base-multilingual" in base else "XLM-R"
    nearest = {min(PUBLISHED[system], key=lambda size: abs(size - row["train_size"])) for row in rows}
    published = [
        {"system": system, "train_size": size, **dict(zip(_MEASURES, PUBLISHED[system][size], strict=True))}
        for size in sorted(nearest)
    ]
    return {
        "recipe": settings.recipe,
        "changes": _changes(settings),
        "split": scores["split"],
        "sentences": scores["sentences"],
        "papers_test_split": (scores["sentences"], scores["tokens"]) == _PAPERS_TEST,
        "rows": rows,
        "published": [] if "tagging" in scores else published,
        "rivals": scores.get("rivals", {}) if len(runs) == 1 else {},
    }


def _changes(settings: Settings) -> dict[str, Any]:
    if not settings.fine_tuning or not (standard := RECIPES[settings.recipe].fine_tuning):
        return {}
    return {
        key: value for key, value in asdict(settings.fine_tuning).items() if value != getattr(standard, key)
    }


def _figures(scores: Scores) -> dict[str, float]:
    if "tagging" in scores:
        return {"accuracy": scores["tagging"]["tag_accuracy"]}
    figures = {name: scores["paper"]["word_set"][name] for name in _MEASURES}
    return figures | {"strict_f1": scores["strict"]["word"]["f1"]}


def as_text(summary: dict[str, Any], in_markdown: bool = False) -> str:
    """The table of scores, and the notes that go with it."""
    layout, escape = (markdown_table, markdown) if in_markdown else (text_table, visible)
    names = [name for name in _COLUMNS if name in summary["rows"][0]]
    table = [["System", "Sentences", "Seeds", *(_COLUMNS[name] for name in names)]]
    for row in summary["rows"]:
        pattern = "{mean:.4f} ± {deviation:.4f}" if len(row["seeds"]) > 1 else "{mean:.4f}"
        cells = [pattern.format(**row[name]) for name in names]
        table.append(
            [f"{summary['recipe']} recipe", f"{row['train_size']:,}", str(len(row["seeds"])), *cells]
        )
    for name, rival in summary["rivals"].items():
        table.append([name, *table[1][1:3], *(f"{rival['word_set'][m]:.4f}" for m in _MEASURES), ""])
    for row in summary["published"]:
        cells = [f"{row[m]:.2f}" for m in _MEASURES]
        table.append([f"published {row['system']}", f"{row['train_size']:,}", "5", *cells, ""])
    return "\n".join([layout(table), "", *_notes(summary, escape)]) + "\n"


def _notes(summary: dict[str, Any], escape: Callable[[str], str]) -> list[str]:
    notes = [f"Scored on {summary['sentences']:,} {summary['split']} sentences."]
    if changes := ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in summary["changes"].items()):
        notes.append(f"Changed from the recipe: {escape(changes)}.")
    if summary["split"] == HELD_OUT:
        notes.append(
            "They are the validation split, for there is no usable test split; give one with --test."
        )
    if summary["published"]:
        notes.append(
            "P, R and F1 are `word_set` on raw lines, as in the paper. Strict F1 counts words by position."
        )
        if not summary["papers_test_split"]:
            notes.append(
                "The published figures are for another test split, so they cannot be compared with these."
            )
    for name, rival in summary["rivals"].items():
        lead, (low, high) = rival["lead"], rival["lead"]["interval"]
        notes.append(
            f"F1 against {name}: {lead['difference']:+.4f} "
            f"(95% interval {low:+.4f} to {high:+.4f}, p = {lead['p_value']:.3f})."
        )
    return notes


def write_summary(folder: Path, summary: dict[str, Any]) -> None:
    write_text(folder / "summary.json", as_json(summary))
    write_text(folder / "summary.md", as_text(summary, in_markdown=True))
    if len(rows := summary["rows"]) == 1:
        return
    from hvulao.stats.plotting import figure

    measure, label = ("f1", "word_set F1") if "f1" in rows[0] else ("accuracy", "Accuracy")
    with figure([folder / "learning_curve.png", folder / "learning_curve.svg"]) as axes:
        means, deviations = ([row[measure][key] for row in rows] for key in ("mean", "deviation"))
        sizes = [row["train_size"] for row in rows]
        axes.errorbar(sizes, means, deviations, marker="o", capsize=3, label=f"{summary['recipe']} recipe")
        if summary["papers_test_split"] and (published := summary["published"]):
            points = ([row[key] for row in published] for key in ("train_size", "f1"))
            axes.plot(*points, "s--", label=f"published {published[0]['system']}")
        axes.set(xlabel="Training sentences", ylabel=label, xticks=sizes)
        axes.legend()


def model_card(settings: Settings, record: dict[str, Any], scores: Scores) -> str:
    recipe = RECIPES[settings.recipe]
    facts = {
        "seed": settings.seed,
        **{f"{part} sentences": count for part, count in record["sentences"].items()},
        "data SHA-256": settings.data_checksum,
        **(asdict(settings.fine_tuning) if settings.fine_tuning else {}),
        **{key: record[key] for key in ("device", "precision") if key in record},
        **record["versions"],
    }
    return _CARD.format(
        recipe=settings.recipe,
        summary=recipe.summary,
        command="tag" if recipe.tags else "segment",
        scores=as_text(summarise([(settings, scores)]), in_markdown=True),
        facts="\n".join(
            f"| {key.replace('_', ' ')} | {markdown(str(value))} |"
            for key, value in facts.items()
            if value is not None
        ),
    )


_CARD = """\
---
language: lo
pipeline_tag: token-classification
tags: [hvulao]
---

# A model from hvulao's `{recipe}` recipe

{summary}

```sh
hvulao {command} --model THIS_FOLDER -i input.txt
```

## Scores

{scores}
## Training

| Setting | Value |
|---|---|
{facts}

## Limits and credit

The model follows the conventions of its training data and inherits that data's terms. If that is HVULao,
expect it to do best on news and legal prose, and cite Nguyen-Tien, Palongve, Nguyen-Quy and Le-Trung,
Informatica 49 (2025) 379–394, DOI 10.31449/inf.v49i27.11195, the source of any published figures above.
"""
