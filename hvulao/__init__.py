"""The HVULao corpus of segmented Lao: load it, validate it, and segment new text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hvulao.errors import DataError, HvulaoError, InputError
from hvulao.version import VERSION

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence, Token
    from hvulao.corpus.splits import validation_split
    from hvulao.evaluation.scoring import evaluate
    from hvulao.hub.loading import load_dataset
    from hvulao.models.loading import load_segmenter, load_tagger, segment
    from hvulao.validators.validation import validate

__version__ = VERSION
__all__ = [
    "DataError",
    "HvulaoError",
    "InputError",
    "Sentence",
    "Token",
    "evaluate",
    "load_dataset",
    "load_segmenter",
    "load_tagger",
    "segment",
    "validate",
    "validation_split",
]

# Imported on first use, so that `import hvulao` loads neither datasets nor Numba.
_HOMES = {
    "Sentence": "corpus.models",
    "Token": "corpus.models",
    "evaluate": "evaluation.scoring",
    "load_dataset": "hub.loading",
    "load_segmenter": "models.loading",
    "load_tagger": "models.loading",
    "segment": "models.loading",
    "validate": "validators.validation",
    "validation_split": "corpus.splits",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hvulao' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"hvulao.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
