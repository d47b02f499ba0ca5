import os
import pty
import subprocess
import sys
import termios
import time

import pytest

LINE, WORDS = "ຂ້ອຍຮັກພາສາລາວ", "ຂ້ອຍ ຮັກ ພາສາ ລາວ"
COMMAND = [sys.executable, "-m", "hvulao", "segment"]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.txt").write_text(f"{LINE}\n", encoding="utf-8")
    return tmp_path / "in.txt"


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_one_line_out_for_each_line_in(cli, source, encoding, end):
    source.write_bytes(end.join([LINE, "", "a\u2028b\x0cc\x85d", LINE]).encode(encoding))
    assert cli("segment", "-i", source) == (0, f"{WORDS}\n\na b c d\n{WORDS}\n", "")


def test_a_large_file_goes_to_a_file(cli, source, tmp_path):
    source.write_text(f"{LINE}\n" * 20_000, encoding="utf-8")
    assert cli("segment", "-i", source, "-o", tmp_path / "out.txt").status == 0
    assert (tmp_path / "out.txt").read_text(encoding="utf-8") == f"{WORDS}\n" * 20_000


def test_spaces_and_words_can_be_kept(cli, source, tmp_path):
    source.write_text(f"ກຳ ລັງ {LINE}", encoding="utf-8")
    (tmp_path / "words.txt").write_text("ພາສາລາວ\r\n", encoding="utf-8-sig")
    result = cli("segment", "-i", source, "--keep-spaces", "--words", tmp_path / "words.txt")
    assert result.out == "ກຳ ລັງ ຂ້ອຍ ຮັກ ພາສາລາວ\n"


def test_a_baseline_is_named(cli, source):
    assert cli("segment", "-i", source, "--model", "icu").out.replace(" ", "") == f"{LINE}\n"


def test_mistakes_are_explained_and_leave_no_output(cli, source, tmp_path):
    assert "replace the input" in cli("segment", "-i", source, "-o", source).err
    assert "no such model" in cli("segment", "-i", source, "--model", "nothing").err
    assert cli("segment", "-i", tmp_path / "absent.txt").status == 2
    source.write_bytes(b"a\n\xa1\xd2\n")
    result = cli("segment", "-i", source, "-o", tmp_path / "out.txt")
    assert result.status == 2 and "in.txt:2" in result.err
    assert list(tmp_path.iterdir()) == [source]


def test_utf_32_is_refused(cli, source):
    source.write_text(f"{LINE}\n", encoding="utf-32")
    result = cli("segment", "-i", source)
    assert (result.status, result.out) == (2, "") and "save the file as UTF-8" in result.err


def test_a_line_is_answered_before_the_next_arrives_and_without_numba():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:]]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes, env=os.environ | {"LC_ALL": "C"}) as process:
        process.stdin.write(f"{LINE}\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == f"{WORDS}\n"
        imported = {line.split("|")[-1].strip() for line in process.communicate()[1].decode().splitlines()}
    assert "numpy" in imported and not imported & {"numba", "torch", "datasets", "pandas", "sklearn"}


def test_a_terminal_gets_no_escape_sequence_from_the_text():
    reader, terminal = pty.openpty()
    subprocess.run(COMMAND, input=b"\x1bc\n", stdout=terminal, check=True)
    assert os.read(reader, 100) == b"<U+001B> c\r\n"
    os.close(reader)
    os.close(terminal)


def test_a_progress_bar_counts_bytes_on_a_terminal_and_is_wiped():
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal) as process:
        process.stdin.write(f"{LINE}\n".encode())
        process.stdin.flush()
        first = process.stdout.readline()
        time.sleep(0.6)  # A job that ends within half a second shows no bar.
        rest, _ = process.communicate(f"{LINE}\n".encode())
    os.write(terminal, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    *bars, wiped, prompt = shown.decode().split("\r")
    assert (first + rest).decode() == f"{WORDS}\n" * 2
    assert bars[-1].startswith("86.0B") and wiped.isspace() and prompt == "$"


@pytest.mark.parametrize(
    "large", ["segmenter.segment_many([line] * 100_000)", "[hvulao.segment(line) for _ in range(300)]"]
)
def test_only_a_large_job_loads_numba(large):
    script = (
        "import sys, hvulao\n"
        "segmenter, line = hvulao.load_segmenter(), sys.argv[1]\n"
        "print(*segmenter.segment_many([line] * 50_000)[-1], 'numba' in sys.modules)\n"
        f"print(*{large}[-1], 'numba' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-X", "utf8", "-c", script, LINE], capture_output=True, check=True)
    assert run.stdout.decode().splitlines() == [f"{WORDS} False", f"{WORDS} True"]


def test_a_dash_is_the_standard_stream(tmp_path):
    run = subprocess.run(
        [*COMMAND, "-i", "-", "-o", "-"], input=LINE.encode(), capture_output=True, cwd=tmp_path
    )
    assert run.stdout.decode() == f"{WORDS}\n" and not any(tmp_path.iterdir())
