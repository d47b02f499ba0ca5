import json

import pytest

from tests.stats.releases import write_release


@pytest.fixture
def release(tmp_path):
    return write_release(tmp_path / "release")


@pytest.fixture
def stats_json(cli):
    def call(*arguments):
        result = cli("stats", *arguments, "--format", "json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return call
