"""Every command and public function on the sample, the release and ten times the release.

python -m benchmarks.everything RELEASE [--only NAME,NAME]

Each cell is a whole process: wall time and peak memory. Jobs that need a network, a GPU or a browser have
benchmarks of their own.
"""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import BIN, full_release, time_process
from benchmarks.validate_speed import write_treebank
from hvulao.corpus.release import SAMPLE

LINES = "open('{}', encoding='utf-8').read().splitlines()".format
RAW, SEGMENTED = "release/train/raw.txt", "release/train/segmented.txt"
ICU = f"from icu4py.breakers import WordBreaker as W; [list(W(line, 'lo')) for line in {LINES(RAW)}]"
LAONLP = f"from laonlp.tokenize import word_tokenize as w; [w(line) for line in {LINES(RAW)}]"


class Job(NamedTuple):
    """A command line, or Python if it has a semicolon. Jobs run in order, beside the folder `release`."""

    name: str
    code: str
    peer: tuple[str, str] | None = None
    needs: str | None = None
    """An earlier job whose output this one reads."""


JOBS = [
    Job("--help", "hvulao --help"),
    Job("validate", "hvulao validate release", ("udvalidate", "udvalidate --lang lo --level 2 lo.conllu")),
    Job("repair", "hvulao repair release -o repaired"),
    Job("export", "hvulao export release -o exported"),
    Job("publish --dry-run", "hvulao publish lab/hvulao release --dry-run"),
    Job("stats", "hvulao stats release"),
    Job("segment", f"hvulao segment -i {RAW} -o predicted.txt", ("LaoNLP", LAONLP)),
    Job("evaluate", f"hvulao evaluate --gold {SEGMENTED} --predicted predicted.txt", needs="segment"),
    Job("train --recipe linear", "hvulao train release --recipe linear -o linear"),
    Job("train --recipe pos", "hvulao train release --recipe pos -o tagger"),
    Job("tag", f"hvulao tag -i {SEGMENTED} --model tagger", needs="train --recipe pos"),
    Job("benchmark", "hvulao benchmark release --systems linear,maximal-matching,icu"),
    Job("audit", "hvulao audit release"),
    Job("concordance", "hvulao concordance ພວກເຮົາ release"),
    Job("agreement", f"hvulao agreement {SEGMENTED} release/train/tagged.json"),
    Job("diff", "hvulao diff release repaired", needs="repair"),
    Job("annotate init", f"hvulao annotate init project --raw {RAW}"),
    Job("annotate pre-annotate", "hvulao annotate pre-annotate project", needs="annotate init"),
    Job("annotate status", "hvulao annotate status project", needs="annotate init"),
    Job("validate()", "import hvulao; hvulao.validate('release')"),
    Job("load_dataset()", "import hvulao; hvulao.load_dataset('hvulao', data_dir='release')"),
    Job(
        "load_dataset(), cached",
        "import hvulao; hvulao.load_dataset('hvulao', data_dir='release')",
        needs="load_dataset()",
    ),
    Job("segment()", f"import hvulao; [hvulao.segment(line) for line in {LINES(RAW)}]", ("LaoNLP", LAONLP)),
    Job("segment_many()", f"import hvulao; hvulao.load_segmenter().segment_many({LINES(RAW)})", ("ICU", ICU)),
    Job(
        "tag_many()",
        f"import hvulao; hvulao.load_tagger('tagger').tag_many([s.split() for s in {LINES(SEGMENTED)}])",
        needs="train --recipe pos",
    ),
    Job(
        "evaluate()",
        f"import hvulao; hvulao.evaluate([s.split() for s in {LINES(SEGMENTED)}], "
        f"[s.split() for s in {LINES('predicted.txt')}])",
        needs="segment",
    ),
]


def measure(code, folder):
    if ";" in code:
        command = [sys.executable, "-c", code]
    else:
        program, *arguments = shlex.split(code)
        command = [BIN / program, *arguments]
    environment = os.environ | {"HVULAO_CACHE": str(folder.parent / "cache"), "OMP_NUM_THREADS": "1"}
    # A release with faults makes these two exit with 1.
    statuses = (0, 1) if code.startswith(("hvulao validate", "hvulao audit")) else (0,)
    return time_process(command, 1, statuses, cwd=folder, env=environment)


def prepare(source, scratch):
    """The three folders, after one run of the compiled code so that no cell includes compiling it."""
    small, once, tenfold = (scratch / name for name in ("small", "once", "tenfold"))
    for folder, release, times in ((small, SAMPLE, 1), (once, source, 1), (tenfold, source, 10)):
        sentences = full_release(release, folder / "release", times)
        if folder is once:
            write_treebank(sentences, folder / "lo.conllu")
    measure(f"hvulao segment -i {RAW}", once)
    return small, once, tenfold


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument(
        "--only", type=lambda names: set(names.split(",")), help="names from the first column"
    )
    arguments = parser.parse_args()
    chosen = [job for job in JOBS if not arguments.only or job.name in arguments.only]
    names = {name for job in chosen for name in (job.name, job.needs)}
    print("| Job | Sample | Release | Ten times | Growth | Peer, on the release |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folders = prepare(arguments.release, Path(scratch))
        for job in (job for job in JOBS if job.name in names):
            _, once, tenfold = timings = [measure(job.code, folder) for folder in folders]
            cells = [f"{timing.seconds:.2f} s, {timing.mebibytes:,.0f} MiB" for timing in timings]
            peer = (
                job.peer and f"{measure(job.peer[1], folders[1]).seconds / once.seconds:.1f}x {job.peer[0]}"
            )
            growth = tenfold.seconds / once.seconds
            print(f"| `{job.name}` | {' | '.join(cells)} | {growth:.1f}x | {peer or ''} |", flush=True)


if __name__ == "__main__":
    main()
