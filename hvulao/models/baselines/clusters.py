"""What the trained baselines share. They obey our rules and patterns, so only the models are compared."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hvulao.lao.normalisation import content_key, normalise
from hvulao.models.decoding import Decoder, spans_of
from hvulao.models.protocols import Segmenter, Span

_DECODER = Decoder()


class Cluster(NamedTuple):
    """A piece of a line that the rules allow no cut inside."""

    key: str
    start: int
    after_space: bool
    must_start_word: bool


def clusters_of(line: str) -> list[Cluster]:
    gaps = _DECODER.gaps(line)
    forced = {start for start, _ in spans_of(gaps, np.zeros(len(line), np.float32))}
    return [
        Cluster(
            content_key(normalise(line[start:end])) or "_",
            start,
            line[start - 1 : start].isspace(),
            start in forced,
        )
        for start, end in spans_of(gaps, np.ones(len(line), np.float32))
    ]


class ClusterSegmenter(Segmenter):
    @abstractmethod
    def word_starts(self, clusters: list[Cluster]) -> list[int]:
        """The numbers of the clusters that start a word."""

    def _scores(self, line: str) -> NDArray[np.float32]:
        clusters, scores = clusters_of(line), np.zeros(len(line), np.float32)
        scores[[clusters[number].start for number in self.word_starts(clusters)]] = 1
        return scores

    def spans(self, line: str) -> list[Span]:
        return _DECODER.spans(line, self._scores(line))

    def segment(self, line: str) -> list[str]:
        return _DECODER.tokens(line, self._scores(line))
