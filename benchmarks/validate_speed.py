"""`hvulao-validate` against the Universal Dependencies validator, whole process, on the same sentences.

python -m benchmarks.validate_speed RELEASE
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.processes import BIN, full_release, time_process


def write_treebank(sentences, path):
    """CoNLL-U that passes level 2, so that the peer spends no time on reporting."""
    with path.open("w", encoding="utf-8") as stream:
        for sentence in sentences:
            stream.write(f"# sent_id = {sentence.id}\n# text = {sentence.segmented}\n")
            for number, word in enumerate(sentence.tokens, 1):
                head, relation = (0, "root") if number == 1 else (1, "dep")
                stream.write(f"{number}\t{word}\t_\tX\t_\t_\t{head}\t{relation}\t_\t_\n")
            stream.write("\n")


def main(source):
    with tempfile.TemporaryDirectory() as scratch:
        once, tenfold, treebank = (Path(scratch, name) for name in ("once", "tenfold", "lo.conllu"))
        sentences = full_release(source, once)
        full_release(source, tenfold, times=10)
        write_treebank(sentences, treebank)
        ours = time_process([BIN / "hvulao-validate", once], 5, statuses=[1])
        peer = time_process([BIN / "udvalidate", "--lang", "lo", "--level", "2", treebank], 2)
        large = time_process([BIN / "hvulao-validate", tenfold], 2, statuses=[1])
    for name, size, timing in (
        ("udvalidate --level 2", len(sentences), peer),
        ("hvulao-validate", len(sentences), ours),
        ("hvulao-validate", 10 * len(sentences), large),
    ):
        print(f"{name:<22}{size:>8,} sentences {timing.seconds:6.2f} s {timing.mebibytes:5.0f} MiB")
    print(f"{peer.seconds / ours.seconds:.1f}x as fast as the peer")


if __name__ == "__main__":
    main(sys.argv[1])
