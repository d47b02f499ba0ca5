"""How often the segmenter joins across a space, and every such token in its context.

python -m benchmarks.segment_spaces FILE
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

import hvulao
from hvulao.files.escaping import visible
from hvulao.files.reading import read_lines
from hvulao.lao.normalisation import normalise
from hvulao.models.gaps import OPEN_AT_SPACE, find_gaps


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    lines = [normalise(line) for line in read_lines(parser.parse_args().file)]
    segmenter = hvulao.load_segmenter()
    joins, contexts = Counter(), {}
    for line in lines:
        for start, end in segmenter.spans(line):
            if " " in (piece := line[start:end]):
                joins[piece] += 1
                contexts[piece] = f"{line[max(start - 12, 0) : start]}[{piece}]{line[end : end + 12]}"
    spaces = np.count_nonzero(find_gaps("\n".join(lines)).states == OPEN_AT_SPACE)
    joined = sum((len(piece.split()) - 1) * count for piece, count in joins.items())
    print(f"joined {joined:,} of {spaces:,} spaces between Lao letters ({joined / max(spaces, 1):.1%})")
    for piece, count in joins.most_common():
        print(count, visible(contexts[piece]), sep="\t")


if __name__ == "__main__":
    main()
