"""Coverage-guided fuzzing of the readers, the aligner and repair. Needs `pip install atheris`.

python -m tests.fuzz_readers -max_len=60 -len_control=0 -max_total_time=300
"""

import json
import sys
import tempfile
from pathlib import Path

PIECES = [
    *"[]{},: \n\t\r_.#\"\\\u200b\ufeff\x0c\xa0\u0eb9\u0ec8ກຂາ", "ຝົນ", "ຕົກ", "ໜ", "ຫນ", "\n\n", "null", "1",
    "\\ud800", '"word":', '"label":', '"N"', '{"word":"ຝົນ","label":"N"}', '{"word":"ຕົກ","label":"V"}',
    '{"word":"', '","label":"N"}', "[[", "]]", "],[", "\tN\n", "1\tຝົນ\t_\tN" + "\t_" * 6 + "\n",
]  # fmt: skip


def check(raw, segmented, tagged, tagged_name="tagged.json"):
    """Whatever the files hold, each job ends well or with a message, and repair's output is settled."""
    import hvulao
    from hvulao.corpus.loading import load_corpus
    from hvulao.corpus.release import open_release
    from hvulao.validators.repairing import repair
    from hvulao.validators.reporters import REPORTERS

    with tempfile.TemporaryDirectory() as scratch:
        folder, once, twice = (Path(scratch, name) for name in ("test", "once", "twice"))
        folder.mkdir()
        for name, content in (("raw.txt", raw), ("segmented.txt", segmented), (tagged_name, tagged)):
            if content:
                (folder / name).write_bytes(content)
        try:
            report = hvulao.validate(folder)
            for reporter in REPORTERS.values():
                reporter(report).encode()
            rows = load_corpus(open_release(folder)).split("test")
            left = repair(open_release(folder), once).unresolved.counts
            assert [r.tokens for r in load_corpus(open_release(once)).split("test")] == [
                r.tokens for r in rows
            ]
            repair(open_release(once), twice)
        except hvulao.HvulaoError:
            return
        # Entries that are unrelated to their sentences can be matched in another way the second time.
        if any(rule.endswith(("-sentence", "-sentences", "-break")) for rule in left):
            return
        for path in (once / "test").iterdir():
            # An entry next to broken syntax keeps its layout the first time.
            read = json.loads if path.suffix == ".json" else bytes
            assert read(path.read_bytes()) == read((twice / "test" / path.name).read_bytes())


def files_from(data):
    """Each byte stands for a piece of syntax or of Lao, so that mutations stay close to real files."""
    encoded = [piece.encode() for piece in PIECES] + [b"\xe0"]
    parts = [*data[1:].split(b"\xff", 2), b"", b""][:3]
    name = "tagged.conllu" if data[:1] > b"\xc0" else "tagged.json"
    return [*(b"".join(encoded[byte % len(encoded)] for byte in part) for part in parts), name]


if __name__ == "__main__":
    import logging

    import atheris

    logging.disable()
    with atheris.instrument_imports(include=["hvulao"]):
        import hvulao.validators.repairing  # noqa: F401

    atheris.Setup(sys.argv, lambda data: check(*files_from(data)))
    atheris.Fuzz()
