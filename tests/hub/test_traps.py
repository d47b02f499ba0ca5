"""What goes wrong with the stock `datasets.load_dataset("hvulao")` unless it is guarded against."""

import runpy
import shutil
import sys
import tomllib
from pathlib import Path

import datasets
import pytest

import hvulao

ROOT = Path(__file__).parents[2]


@pytest.fixture
def checkout(tmp_path):
    """The working folder as a checkout: the package's data files and card, and the script."""
    ignored = shutil.ignore_patterns("*.py", "__pycache__", ".huggingface.yaml", "*.safetensors")
    shutil.copytree(ROOT / "hvulao", tmp_path / "hvulao", ignore=ignored)
    shutil.copy(ROOT / "loading_script.py", tmp_path)
    return tmp_path


def run_script(monkeypatch, script, *arguments):
    monkeypatch.setattr(sys, "argv", ["loading_script.py", *map(str, arguments)])
    runpy.run_path(str(script), run_name="__main__")


def test_the_stock_call_opens_an_export_and_streams_it(cli, release):
    assert cli("export", release, "-o", "hvulao").status == 0
    dataset = datasets.load_dataset("hvulao")
    assert dataset.num_rows == {"train": 3, "test": 2}
    assert list(datasets.load_dataset("hvulao", split="test", streaming=True)) == list(dataset["test"])


def test_the_loading_script_builds_a_folder_since_datasets_runs_no_script(release, monkeypatch):
    with pytest.raises(RuntimeError, match="no longer supported"):
        datasets.load_dataset(str(ROOT / "loading_script.py"))
    monkeypatch.setenv("HVULAO_DATA", str(release))
    run_script(monkeypatch, ROOT / "loading_script.py", "hvulao")
    assert datasets.load_dataset("hvulao").num_rows == {"train": 3, "test": 2}


@pytest.mark.parametrize("output_format", ["parquet", "jsonl"])
def test_a_second_export_never_loads_stale_rows(cli, write_split, output_format):
    # Both words have the same length, so that no count in the card changes.
    for word in ("ແມວ", "ໄກ່", "ແມວ"):
        release = write_split("test", [f"{word}/N ນອນ/V"])
        assert cli("export", release, "-o", "hvulao", "--format", output_format).status == 0
        assert datasets.load_dataset("hvulao")["test"][0]["tokens"] == [word, "ນອນ"]
    assert len(list(Path("hvulao").rglob(f"*.{output_format}"))) == 1


def test_in_the_checkout_the_stock_call_fails_with_the_remedy(checkout):
    with pytest.raises(FileNotFoundError, match="run-make-dataset"):
        datasets.load_dataset("hvulao")


def test_in_the_checkout_make_dataset_gives_the_corpus(checkout, release, write_split, monkeypatch):
    for lines in (["ແມວ/N ນອນ/V"], ["ໄກ່/N ນອນ/V"]):
        write_split("test", lines)
        run_script(monkeypatch, checkout / "loading_script.py", "build/hvulao", release, "--link")
        dataset = datasets.load_dataset("hvulao")
        assert dataset.num_rows == {"train": 3, "test": 1}
        assert dataset["test"][0]["tokens"][0] == lines[0][:3]
    assert dataset["test"].features["pos_tags"].feature.num_classes == 24
    assert len(list(datasets.load_dataset("hvulao", split="train", streaming=True))) == 3
    shutil.rmtree("build")
    with pytest.raises(FileNotFoundError, match="build/hvulao"):
        datasets.load_dataset("hvulao")


def test_export_does_not_take_the_package_for_its_own_folder(cli, checkout, release):
    result = cli("export", release, "-o", "hvulao")
    assert result.status == 2 and "did not write" in result.err
    assert (checkout / "hvulao/README.md").read_bytes() == (ROOT / "hvulao/README.md").read_bytes()


def test_a_repair_is_never_called_hvulao(cli, release):
    result = cli("repair", release, "-o", "hvulao")
    assert result.status == 2 and "load_dataset" in result.err
    assert not Path("hvulao").exists()


def test_an_export_does_not_shadow_the_package(cli, release, python):
    cli("export", release, "-o", "hvulao")
    assert python("import hvulao; print(hvulao.__version__)") == f"{hvulao.__version__}\n"
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["build-system"]
    assert build["build-backend"] == "hatchling.build"


@pytest.mark.parametrize("output_format", ["parquet", "jsonl"])
def test_a_split_with_no_tags_at_all_loads_beside_one_with_them(cli, release, output_format):
    cli("export", release, "-o", "hvulao", "--format", output_format)
    dataset = datasets.load_dataset("hvulao")
    assert list(dataset["train"]["pos_tags"]) == [None] * 3
    assert dataset["train"].features == dataset["test"].features
