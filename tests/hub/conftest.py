import os
import subprocess
import sys

import pytest

from tests import releases
from tests.hub.loopback import CLOSED, GUARD, loopback_only

TRAIN = ["ຂ້ອຍ/PRS ຮັກ/V ພາສາ/N ລາວ/N", "ລາວ/PRS ໄປ/V ຕະຫຼາດ/N ./PUNCT", "ມື້ນີ້/N ຝົນ/N ຕົກ/V"]
TEST = ["ເຈົ້າ/PRS ກິນ/V ເຂົ້າ/N ບໍ່/NTR", "ແມວ/N ນອນ/V ຢູ່/PRE ເຮືອນ/N"]


@pytest.fixture(autouse=True)
def _offline(monkeypatch, tmp_path):
    """Nothing here contacts a host, reads the user's token, or shares a cache with another test."""
    import datasets
    from huggingface_hub import constants

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HVULAO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_TOKEN", "")
    monkeypatch.setenv("HUGGING_FACE_HUB_TOKEN", "")
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
    monkeypatch.setattr(constants, "ENDPOINT", CLOSED)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets-cache")
    with loopback_only():
        yield


@pytest.fixture
def write_split(tmp_path):
    """Write one split of the release in `tmp_path / "release"`, from lines of word/TAG."""

    def write(name, lines, tagged=True):
        layers = ("raw", "segmented", "tagged") if tagged else ("raw", "segmented")
        return releases.write_split(tmp_path / "release" / name, releases.split_of(*lines), layers)

    return write


@pytest.fixture
def release(write_split):
    """Three train sentences without tags, and two test sentences with them."""
    write_split("train", TRAIN, tagged=False)
    return write_split("test", TEST)


@pytest.fixture
def python(tmp_path):
    """Run code in a new process that can reach only loopback, and give what it printed."""

    def run(code, **variables):
        own = {"HF_HOME": str(tmp_path / "hf"), "HF_ENDPOINT": CLOSED, "PYTHONUTF8": "1"}
        command = [sys.executable, "-c", GUARD + code]
        done = subprocess.run(
            command, env=os.environ | own | variables, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
