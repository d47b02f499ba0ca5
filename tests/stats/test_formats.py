import csv
import io
import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from tests.stats.releases import write_split

AWKWARD = ["=1+1", "a|b", "<b>", r"\input{x}", "50%", "[x]", "$&#_^~", "--", "nan"]


@pytest.fixture
def awkward(tmp_path):
    return write_split(tmp_path / "a_b&c", [" ".join(AWKWARD)])


def table(text, title):
    return next(block for block in text.split("\n\n") if block.startswith(title)).splitlines()[1:]


def test_the_terminal_table(cli, release):
    assert table(cli("stats", release).out, "The corpus after repair") == [
        "Figure                train   test",
        "────────────────────  ─────  ─────",
        "Sentences                 4      2",
        "Tokens                   13      8",
        "Tokens per sentence    3.25   4.00",
        "Characters per token   4.00   3.88",
        "Word types                7      7",
        "Types seen in train          57.1%",
        "Sentences with tags       0      2",
    ]


def test_lao_marks_do_not_shift_the_columns(cli, release):
    lines = table(cli("stats", release).out, "Most frequent words")
    assert len(set(map(len, lines))) > 1
    assert len(set(map(cell_len, lines))) == 1


def test_the_terminal_is_shown_escapes_and_does_not_obey_them(cli, tmp_path):
    out = cli("stats", write_split(tmp_path / "news", ["\x1b[2Jກ"]), "--as-published").out
    assert "<U+001B>[2Jກ" in out
    assert "\x1b" not in out


def test_csv_is_one_table_of_unrounded_figures(cli, release):
    rows = list(csv.reader(io.StringIO(cli("stats", release, "--compare-paper", "--format", "csv").out)))
    assert set(map(len, rows)) == {4}
    assert ["summary", "Types seen in train", "test", str(4 / 7)] in rows
    assert ["paper-test", "Tokens", "Difference", "-15722"] in rows


def test_csv_holds_no_formula(cli, awkward):
    assert "words,1,a_b&c word,'=1+1\n" in cli("stats", awkward, "--format", "csv").out


def test_markdown_cells_render_as_the_words_themselves(cli, awkward):
    page = MarkdownIt().enable("table").parse(cli("stats", awkward, "--format", "markdown").out)
    cells = [token.children for token in page if token.children]
    assert {child.type for cell in cells for child in cell} == {"text"}
    assert set(AWKWARD) <= {cell[0].content for cell in cells}


def test_latex_sets_lao_only_where_the_document_can(cli, release):
    blocks = cli("stats", release, "--format", "latex").out.split("\n\n")
    [words] = [block for block in blocks if not block.isascii()]
    assert words.startswith("\\ifdefined\\lao\n")
    assert "\\lao{ຂ້ອຍ}" in words


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex and booktabs")
def test_latex_compiles(cli, release, awkward, tmp_path):
    tables = cli("stats", release, "--compare-paper", "--format", "latex").out
    tables += cli("stats", awkward, "--as-published", "--format", "latex", "--note", "100% ລາວ").out
    document = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}} {tables} \end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    run = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout
    assert b"Table words is left out" in run.stdout


def test_json_needs_neither_pandas_nor_matplotlib(release):
    command = [sys.executable, "-X", "importtime", "-m", "hvulao", "stats", release, "--format", "json"]
    imports = subprocess.run(command, capture_output=True, check=True).stderr
    assert b"hvulao.stats.counting" in imports
    assert b"pandas" not in imports
    assert b"matplotlib" not in imports


def test_json_spells_out_what_a_terminal_would_obey(cli, tmp_path):
    (tmp_path / "tagged.json").write_text(r'[[{"word": "ກ\u009b", "label": "N"}]]', encoding="utf-8")
    out = cli("stats", "--tagged", tmp_path / "tagged.json", "--as-published", "--format", "json").out
    assert r'"ກ\u009b": 1' in out
