import json
from pathlib import Path

import matplotlib
import pytest

from hvulao.errors import InputError
from hvulao.files.records import is_untouched
from hvulao.stats.plotting import figure
from tests.stats.releases import TRAIN, write_split

SIGNATURES = {".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF"}


def draw(*targets):
    with figure(targets) as axes:
        axes.plot([1, 3, 2])
        axes.set_title(r"$\not{math$")
    return [target.read_bytes() for target in targets]


def test_a_figure_has_the_same_bytes_whatever_the_users_settings(tmp_path):
    targets = [tmp_path / f"curve{suffix}" for suffix in SIGNATURES]
    first = draw(*targets)
    with matplotlib.rc_context({"lines.linewidth": 9}):
        assert draw(*targets) == first
        assert matplotlib.rcParams["lines.linewidth"] == 9


def test_an_unknown_suffix_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match=r"end it in \.png"):
        draw(tmp_path / "curve.png", tmp_path / "curve.doc")
    assert not any(tmp_path.iterdir())


def test_the_output_folder_has_every_format_and_figure(cli, release, tmp_path):
    folder = tmp_path / "out"
    assert cli("stats", release, "-o", folder, "--note", "A made-up corpus.")[:2] == (0, "")
    page = (folder / "README.md").read_text(encoding="utf-8")
    for name in ("lengths", "lengths-train", "lengths-test", "tags", "growth"):
        assert f"](figures/{name}.png)" in page
        for suffix, signature in SIGNATURES.items():
            assert (folder / "figures" / f"{name}{suffix}").read_bytes().startswith(signature)
    for name in ("README.md", "statistics.json", "tables.tex", "tables.csv", "figures/lengths-train.svg"):
        assert b"A made-up corpus." in (folder / name).read_bytes()

    assert cli("stats", release / "train", "-o", folder).status == 0
    assert not (folder / "figures" / "tags.png").exists()


@pytest.mark.parametrize("mine", ["tables.tex", "README.md", "figures/lengths-mine.png"])
def test_an_edited_or_added_file_is_never_replaced(cli, release, tmp_path, monkeypatch, mine):
    monkeypatch.setattr("hvulao.stats.figures.draw_figures", lambda _, folder: folder.mkdir() or {})
    assert cli("stats", release, "-o", tmp_path / "out").status == 0
    with (tmp_path / "out" / mine).open("a") as stream:
        stream.write("Mine")
    assert cli("stats", release, "-o", tmp_path / "out").status == 2
    assert (tmp_path / "out" / mine).read_bytes().endswith(b"Mine")


def test_another_readme_is_never_replaced(cli, release, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "README.md").write_text("Mine")
    assert cli("stats", release, "-o", tmp_path / "project").status == 2
    assert (tmp_path / "project" / "README.md").read_text() == "Mine"


@pytest.mark.filterwarnings("error")
def test_lao_is_not_drawn(cli, tmp_path):
    result = cli("stats", write_split(tmp_path / "ຂ່າວ", TRAIN), "--figures", tmp_path / "figures")
    assert "ຂ່າວ" in result.out
    # An SVG has each label in a comment beside its outlines.
    drawn = (tmp_path / "figures" / "lengths-1.svg").read_text(encoding="utf-8")
    assert "Sentence length in split 1" in drawn
    assert "ຂ" not in drawn


def test_the_committed_statistics_are_current(stats_json, data):
    committed = json.loads((Path(__file__).parents[2] / "stats" / "statistics.json").read_bytes())
    assert stats_json(data / "release", "--compare-paper", "--note", committed["note"]) == committed, (
        "run `make stats`"
    )


def test_make_stats_can_replace_the_committed_folder():
    assert is_untouched(Path(__file__).parents[2] / "stats", "stats", whole=True)
