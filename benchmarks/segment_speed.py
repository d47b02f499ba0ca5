"""The segmenter's speed beside ICU's and LaoNLP's, on one core.

python -m benchmarks.segment_speed FILE...

Each FILE is unsegmented text that the model was not trained on, one sentence on each line.
"""

import argparse
import math
import shutil
import subprocess
import sys
import time
from pathlib import Path

from icu4py.breakers import WordBreaker
from laonlp.tokenize import word_tokenize

import hvulao
from hvulao.files.reading import read_lines
from hvulao.models.head_start import HEAD_START

LINE = "ຂ້ອຍຮັກພາສາລາວ"


def race(rounds, **entrants):
    """The best time of each, in seconds. They take turns, so that a change in load falls on all."""
    best = dict.fromkeys(entrants, float("inf"))
    for _ in range(rounds + 1):
        for name, work in entrants.items():
            start = time.perf_counter()
            work()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def row(what, text, ours, peer, theirs, unit, scale):
    times = f"{ours * scale:.2f} {unit} | {peer} {theirs * scale:.2f} {unit}"
    print(f"| {what} | {text} | {times} | {theirs / ours:.1f}x |")


def in_process(path, rounds):
    lines = read_lines(path)
    segmenter = hvulao.load_segmenter()
    HEAD_START.expect(math.inf)
    each = 1e6 / len(lines)
    # ICU's pieces include the spaces. Dropping them would only add to its time.
    many = race(
        rounds * 5,
        ours=lambda: segmenter.segment_many(lines),
        icu=lambda: [list(WordBreaker(line, "lo")) for line in lines],
    )
    row("`segment_many`, a line", path.name, many["ours"], "ICU", many["icu"], "µs", each)
    one = race(
        rounds,
        ours=lambda: [hvulao.segment(line) for line in lines],
        laonlp=lambda: [word_tokenize(line) for line in lines],
    )
    row("One `segment` call", path.name, one["ours"], "LaoNLP", one["laonlp"], "µs", each)


def whole_process(rounds):
    def run(*command):
        return lambda: subprocess.run(command, input=LINE.encode(), capture_output=True, check=True)

    program = shutil.which("hvulao", path=Path(sys.executable).parent)
    peer = "from laonlp.tokenize import word_tokenize; print(*word_tokenize(input()))"
    best = race(rounds, ours=run(program, "segment"), laonlp=run(sys.executable, "-X", "utf8", "-c", peer))
    row("`hvulao segment`, whole process", "one line", best["ours"], "LaoNLP", best["laonlp"], "s", 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print("| Job | Text | hvulao | Peer | Ratio |\n|---|---|--:|--:|--:|")
    for path in arguments.files:
        in_process(path, arguments.rounds)
    whole_process(arguments.rounds)


if __name__ == "__main__":
    main()
