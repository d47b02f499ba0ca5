"""The settings of a run, and the sentences that it works on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from hvulao.models.protocols import Segmenter, Tagger

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence

XLM_R = "FacebookAI/xlm-roberta-base"


@dataclass(frozen=True)
class FineTuning:
    """The defaults are the paper's, with its four batches of four as one of 16."""

    base_model: str = XLM_R
    epochs: int = 10
    learning_rate: float = 2e-5
    head_boost: float = 1.0
    """How many times faster the layers that start from nothing learn."""
    weight_decay: float = 0.02
    warmup: float = 0.1
    batch_size: int = 16
    patience: int = 5
    best_by: Literal["loss", "error"] = "loss"
    layers: int | None = None
    """How many of the encoder's lowest layers to keep; all by default."""


@dataclass(frozen=True)
class Settings:
    """All that decides a run's result. A run is resumed only under equal settings."""

    recipe: str
    seed: int
    train_size: int
    data_checksum: str
    tagset: tuple[str, ...] | None
    fine_tuning: FineTuning | None


@dataclass(frozen=True)
class Data:
    training: Sequence["Sentence"]
    validation: Sequence["Sentence"]
    test: Sequence["Sentence"]
    test_name: str


@dataclass(frozen=True)
class Trained:
    """What a recipe gives back."""

    model: Segmenter | Tagger
    save: Callable[..., None]
    """Takes the folder, and the provenance as keywords."""
    rivals: Mapping[str, Callable[[Iterable[str]], list[list[str]]]] = field(default_factory=dict)
    """Other systems from the same training, to score beside the model."""
    record: dict[str, Any] = field(default_factory=dict)
