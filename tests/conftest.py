import logging
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from hvulao.cli.main import run

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

DATA = Path(os.environ.get("HVULAO_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def _own_caches(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HVULAO_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("HVULAO_MIRROR", "http://127.0.0.1:9")
        patch.delenv("HVULAO_DATA", raising=False)
        yield


@pytest.fixture(scope="session")
def data():
    """The folder with the real release and the outside corpora."""
    if not (DATA / "release").is_dir():
        pytest.skip("needs the real data: set HVULAO_TEST_DATA")
    return DATA


@pytest.fixture(scope="session")
def real_corpus(data):
    from hvulao.corpus.loading import load_corpus
    from hvulao.corpus.release import open_release

    return load_corpus(open_release(data / "release"))


@pytest.fixture
def cli(capfd):
    """Run `hvulao` in this process: `cli("validate", path)` gives its status and both streams."""

    def call(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            run([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capfd.readouterr())

    yield call
    logger = logging.getLogger("hvulao")
    logger.handlers, logger.propagate = [], True
