"""The recipes of `hvulao train`."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from hvulao.training.settings import FineTuning


@dataclass(frozen=True)
class Recipe:
    summary: str
    trainer: str
    """A function in this package, imported only when it runs. With `fine_tuning` it takes a `Job` and gives
    a `Trained`; without, it takes sentences and a seed, and gives a model."""
    fine_tuning: FineTuning | None = None
    tags: bool = False
    paper_split: bool = False
    """Whether repeated sentences may be on both sides of a split, as they are in the paper."""

    def function(self) -> Any:
        module, name = self.trainer.split(":")
        return getattr(import_module(f"hvulao.training.{module}"), name)


RECIPES = {
    "paper": Recipe(
        "The paper's segmenter: a transformer that labels each subword.",
        "fine_tuning:subword_segmenter",
        FineTuning(),
        paper_split=True,
    ),
    "char": Recipe(
        "A transformer with a character-level head, added to the linear segmenter.",
        "fine_tuning:character_segmenter",
        FineTuning(epochs=5, learning_rate=1e-4, head_boost=10, warmup=0.05, best_by="error", layers=6),
    ),
    "linear": Recipe("The linear segmenter, which needs no PyTorch.", "linear:train_linear"),
    "pos": Recipe("The linear part-of-speech tagger, which needs no PyTorch.", "pos:train_pos", tags=True),
    "xlmr-pos": Recipe(
        "A transformer with a word-level head, added to the linear tagger.",
        "fine_tuning:tagger",
        FineTuning(
            epochs=12,
            learning_rate=1e-4,
            head_boost=30,
            warmup=0.05,
            batch_size=32,
            best_by="error",
            layers=6,
        ),
        tags=True,
    ),
}
