import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hvulao import InputError
from hvulao.files.escaping import delimited, latex, markdown, visible
from hvulao.files.reading import read_text, stream_lines
from hvulao.files.writing import atomic_file, atomic_folder, write_text


class Trickle(io.BytesIO):
    def read1(self, size):
        return super().read1(3)


@given(st.text("ກa \r\n\x85\u2028😀"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_streamed_lines_do_not_depend_on_how_the_bytes_arrive(text, encoding):
    expected = [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]
    assert [line for batch in stream_lines(Trickle(text.encode(encoding)), "f") for line in batch] == expected


def test_a_stream_names_the_line_that_is_not_text():
    with pytest.raises(InputError, match=r"^f:3: bytes that are not UTF-8"):
        list(stream_lines(Trickle(b"one\ntwo\n\xff"), "f"))


def test_an_interrupted_file_leaves_the_old_one(tmp_path):
    write_text(tmp_path / "out", "old")
    with pytest.raises(KeyboardInterrupt), atomic_file(tmp_path / "out") as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_an_interrupted_folder_leaves_the_old_one(tmp_path):
    write_text(tmp_path / "out/old", "old")
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "out", lambda folder: True) as folder:
        (folder / "new").touch()
        raise KeyboardInterrupt
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["old", "out"]


def test_an_input_is_not_replaced_through_a_link(tmp_path):
    write_text(tmp_path / "in", "text")
    (tmp_path / "link").symlink_to(tmp_path / "in")
    with pytest.raises(InputError, match="would replace the input"):
        write_text(tmp_path / "link", "other", [tmp_path / "in"])


def test_text_stays_text():
    assert visible("\x1b[2Jກ\u202e") == "<U+001B>[2Jກ<U+202E>"
    assert delimited([["=1+1", "-", "'a", "a\tb", -1]]) == "'=1+1\t'-\t''a\ta<U+0009>b\t-1\n"
    assert markdown("<b>|[a](b)") == r"\<b\>\|\[a\](b)"
    assert latex(r"\input{x}_%") == r"\textbackslash{}input\{x\}\_\%"


@pytest.mark.parametrize("encoding", ["utf-32", "utf-16-le"])
def test_an_encoding_that_decodes_into_nuls_is_refused(tmp_path, encoding):
    (path := tmp_path / "raw.txt").write_bytes("Vientiane Times 2024\n".encode(encoding))
    with pytest.raises(InputError, match=r"raw.txt:1: bytes that are not UTF-8"):
        read_text(path)
    with path.open("rb") as stream, pytest.raises(InputError, match=r"raw.txt:1: bytes that are not UTF-8"):
        list(stream_lines(stream, path))


def test_a_failure_inside_a_folder_names_the_folder_and_not_its_scratch(tmp_path):
    with (
        pytest.raises(InputError, match=r"/tables: cannot be written \(File name too long\)"),
        atomic_folder(tmp_path / "tables", lambda _: True) as folder,
    ):
        write_text(folder / "new" / ("x" * 300), "text")
    assert not list(tmp_path.iterdir())
