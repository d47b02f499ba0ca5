"""The two protocols: what a system is given, and which score stands for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from hvulao.errors import InputError

if TYPE_CHECKING:
    from hvulao.corpus.models import Sentence


@dataclass(frozen=True, slots=True)
class Protocol:
    name: str
    column: Literal["raw", "text"]
    metric: Literal["word_set", "word"]

    def inputs(self, sentences: "Iterable[Sentence]") -> list[str]:
        """The lines to segment. A sentence with no raw line gives its `text`."""
        return [getattr(sentence, self.column) or sentence.text for sentence in sentences]


PAPER = Protocol("paper", "raw", "word_set")
STRICT = Protocol("strict", "text", "word")
PROTOCOLS = {protocol.name: protocol for protocol in (PAPER, STRICT)}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise InputError(f"no protocol is called {name!r}; choose {' or '.join(PROTOCOLS)}")
    return PROTOCOLS[name]
