"""What only a whole process shows: its imports, its locale, its pipes and its limits."""

import os
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from hvulao.cli.main import COMMANDS
from hvulao.files.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from tests.releases import sound_split, write_split

BIN = Path(sys.executable).parent
HEAVY = {"datasets", "pandas", "matplotlib", "torch", "transformers", "sklearn"}


def run(program, *arguments, environment=(), **options):
    command = [BIN / program, *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": b""} | options
    return subprocess.run(command, env=os.environ | dict(environment), **options)


def capped(gibibytes=1, seconds=30, file_bytes=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (int(gibibytes * 2**30),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
        if file_bytes:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes,) * 2)

    return limit


@pytest.mark.parametrize("arguments", [["--help"], ["validate", "sample"], ["segment"]])
def test_light_commands_import_nothing_heavy(arguments):
    result = run("hvulao", *arguments, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.decode().splitlines()
    }
    assert "click" in imported
    assert not imported & HEAVY


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    status, out, _ = cli(name, "--help")
    assert status == 0
    assert out.startswith(f"Usage: hvulao {name}")


@pytest.mark.parametrize("name", ["validate", "stats", "train"])
def test_the_three_programs_are_their_commands(name):
    assert run(f"hvulao-{name}", "--help").stdout.startswith(f"Usage: hvulao-{name} ".encode())


def test_shell_completion():
    environment = {
        "_HVULAO_COMPLETE": "bash_complete",
        "COMP_WORDS": "hvulao validate --format s",
        "COMP_CWORD": "3",
    }
    assert run("hvulao", environment=environment).stdout == b"plain,sarif\n"


def test_the_demo(cli):
    status, out, _ = cli("demo")
    assert status == 0
    assert "model-labelled" in out
    assert "error[merged-sentences]" in out
    assert "test: 10 rows, 10 with tags" in out


def test_a_c_locale(tmp_path):
    split = sound_split(3)
    split.raw[0] += "\u200b"
    root = write_split(tmp_path / "ລາວ" / "test", split)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    usual = run("hvulao-validate", root).stdout
    assert split.raw[0][-5:-1].encode() in usual
    assert run("hvulao-validate", root, environment=ascii_only).stdout == usual


def test_a_closed_pipe_is_silent():
    reader, writer = os.pipe()
    os.close(reader)
    result = run("hvulao-validate", "sample", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def test_a_full_disk_leaves_nothing_half_written(tmp_path):
    result = run("hvulao", "repair", "sample", "-o", tmp_path / "out", preexec_fn=capped(file_bytes=2000))
    assert result.returncode == 2
    assert b"out: cannot be written" in result.stderr
    assert list(tmp_path.iterdir()) == []


def large_file(folder):
    with (folder / "raw.txt").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    return folder


def large_zip_member(folder):
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(large_file(folder) / "raw.txt", "test/raw.txt")
    return folder / "a.zip"


def long_line(folder):
    (folder / "raw.txt").write_text("a" * (MAX_LINE_CHARACTERS + 1))
    return folder


def nested(depth):
    def write(folder):
        (folder / "tagged.json").write_text("[" * depth + "]" * depth)
        return folder

    return write


@pytest.mark.parametrize("make", [large_file, large_zip_member, long_line, nested(70), nested(1_000_000)])
def test_input_past_a_limit_is_refused_with_little_time_and_memory(tmp_path, make):
    result = run("hvulao-validate", make(tmp_path), preexec_fn=capped(gibibytes=0.4, seconds=5))
    assert result.returncode == 2
    assert b"the limit of" in result.stderr


def nothing_in_common():
    lines = sound_split(40_000).segmented
    return [line.replace(" ", "") for line in lines[:20_000]], lines[20_000:]


def identical_lines():
    return ["ຝົນຕົກ"] * 50_000 + ["ແດດອອກ"] + ["ຝົນຕົກ"] * 50_000, ["ຝົນ ຕົກ"] * 100_000


def one_10_mb_line():
    line = " ".join(sound_split(500).segmented * 110)
    return ["." + line.replace(" ", "") + "."], [line]


def two_unrelated_10_mb_lines():
    return ["".join(sound_split(500, seed=1).raw * 110)], one_10_mb_line()[1]


@pytest.mark.parametrize(
    "make", [nothing_in_common, identical_lines, one_10_mb_line, two_unrelated_10_mb_lines]
)
def test_input_within_the_limits_is_never_quadratic(tmp_path, make):
    for name, lines in zip(("raw.txt", "segmented.txt"), make(), strict=True):
        (tmp_path / name).write_text("\n".join(lines))
    result = run(
        "hvulao", "repair", tmp_path, "-o", tmp_path / "out", "--raw-from-tokens", preexec_fn=capped()
    )
    assert (result.returncode, result.stderr) == (0, b"")
