"""Other projects' segmenters, each used as it comes. Only their blank tokens are dropped."""

from abc import abstractmethod
from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import version
from itertools import pairwise
from typing import Any

from hvulao.errors import InputError
from hvulao.models.protocols import Segmenter, Span

XLMR = "FacebookAI/xlm-roberta-base"


class NotInstalledError(InputError):
    """A peer that this environment lacks."""


def _imported(module: str, package: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise NotInstalledError(f"{package} is not installed; add it with: pip install {package}") from None


class Peer(Segmenter):
    version: str

    @abstractmethod
    def pieces(self, line: str) -> Iterable[str]:
        """Substrings of `line`, in order."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()

    def segment(self, line: str) -> list[str]:
        return " ".join(self.pieces(line)).split()

    def spans(self, line: str) -> list[Span]:
        spans, end = [], 0
        for token in self.segment(line):
            start = line.index(token, end)
            end = start + len(token)
            spans.append((start, end))
        return spans


class LaoNlp(Peer):
    def __init__(self) -> None:
        self._tokenize = _imported("laonlp.tokenize", "laonlp").word_tokenize
        self.version = f"LaoNLP {version('laonlp')}"

    def pieces(self, line: str) -> Iterable[str]:
        words: list[str] = self._tokenize(line)
        return words


class Icu(Peer):
    def __init__(self) -> None:
        self._breaker = _imported("icu4py.breakers", "icu4py").WordBreaker
        self.version = f"icu4py {version('icu4py')}"

    def pieces(self, line: str) -> Iterable[str]:
        words: Iterable[str] = self._breaker(line, "lo")
        return words


class XlmrSubwords(Peer):
    """The tokenizer alone, with no fine-tuning. It is read from the Hub's cache and never downloaded."""

    def __init__(self) -> None:
        from huggingface_hub import try_to_load_from_cache

        tokenizers = _imported("tokenizers", "tokenizers")
        if not isinstance(path := try_to_load_from_cache(XLMR, "tokenizer.json"), str):
            raise NotInstalledError(
                f"its tokenizer is not installed; add it with: hf download {XLMR} tokenizer.json"
            )
        self._tokenizer = tokenizers.Tokenizer.from_file(path)
        self.version = XLMR

    def pieces(self, line: str) -> Iterable[str]:
        # The subwords themselves are in NFKC, which respells ຳ, so the line is cut at their offsets instead.
        starts = {start for start, _ in self._tokenizer.encode(line, add_special_tokens=False).offsets}
        return [line[start:end] for start, end in pairwise(sorted({0, *starts, len(line)}))]
