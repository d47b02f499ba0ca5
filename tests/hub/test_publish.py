import logging
import threading
from types import SimpleNamespace

import pytest

from hvulao.corpus.loading import load_corpus
from tests.hub.hub_server import REPO, TOKEN, Hub
from tests.hub.loopback import CLOSED, serving

CHANGED = ["ໝາ/N ແລ່ນ/V ໄວ/ADV"]


@pytest.fixture
def hub(monkeypatch):
    import time

    from huggingface_hub import constants
    from huggingface_hub.utils import _http

    hub = Hub()
    with serving(hub) as hub.url:
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(_http, "time", SimpleNamespace(**vars(time) | {"sleep": lambda _: None}))
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield hub
    logging.getLogger("huggingface_hub.utils._http").setLevel(logging.NOTSET)


def hang_up(request):
    """Close the connection with no answer."""


def shards(hub):
    return {path for path in hub.files if path.endswith(".parquet")}


def cause(result):
    assert result.status == 2
    assert TOKEN not in result.out + result.err
    *_, last = result.err.splitlines()
    assert last.startswith("error: ")
    return last


def test_a_new_repository_is_private_and_gets_one_commit(cli, hub, release):
    result = cli("publish", REPO, release)
    assert result.status == 0, result.err
    assert (hub.private, hub.commits, len(shards(hub))) == (True, 1, 2)
    assert set(hub.files) - shards(hub) == {".gitattributes", "README.md"}
    assert all(path in result.out for path in shards(hub))
    assert result.out.endswith(f"Published {hub.url}/datasets/{REPO}/commit/{hub.sha}\n")
    assert "\r" not in result.err, "progress bars are for a terminal"
    assert TOKEN not in result.out + result.err


def test_anyone_can_then_load_it_by_name(cli, hub, release, python):
    assert cli("publish", REPO, release, "--public").status == 0
    assert not hub.private
    # The two settings keep datasets from its download counter and its viewer, which are other hosts.
    code = f"""
import datasets
datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = datasets.config.USE_PARQUET_EXPORT = False
dataset = datasets.load_dataset("{REPO}")
print(dataset.num_rows, dataset["test"].features["pos_tags"].feature.int2str(dataset["test"][1]["pos_tags"]))
"""
    printed = python(code, HF_ENDPOINT=hub.url, HF_TOKEN=TOKEN, HF_HUB_OFFLINE="0", HF_HUB_DISABLE_XET="1")
    assert printed == "{'train': 3, 'test': 2} ['N', 'V', 'PRE', 'N']\n"


def test_a_dry_run_lists_the_files_and_needs_neither_token_nor_hub(cli, hub, release, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "")
    result = cli("publish", REPO, release, "--dry-run", "--tag", "v1.0")
    assert (result.status, hub.requests) == (0, [])
    head, train, test, card = result.out.splitlines()
    assert head == f"Would upload to {REPO} (private if new, tagged v1.0):"
    assert train.endswith("3 rows)") and test.endswith("2 rows)") and "README.md" in card


def test_publishing_again_replaces_only_its_own_shards(cli, hub, release, write_split):
    cli("publish", REPO, release)
    before = shards(hub)
    theirs = {"data/train-00000-of-00001.parquet": b"1", "LICENSE": b"2", ".gitignore": b"*.parquet\n"}
    hub.files |= theirs
    write_split("test", CHANGED)
    result = cli("publish", REPO, release, "--public")
    assert (result.status, hub.commits, hub.private) == (0, 2, True)
    assert "stays private" in result.err
    assert theirs.items() <= hub.files.items()
    ours = shards(hub) - set(theirs)
    assert len(ours) == 2 and len(ours & before) == 1
    assert all(path.encode() in hub.files["README.md"] for path in ours)


def test_the_same_rows_make_no_second_commit_and_can_be_tagged(cli, hub, release):
    cli("publish", REPO, release)
    assert cli("publish", REPO, release, "--tag", "v1.0").status == 0
    assert (hub.commits, hub.tags) == (1, {"v1.0": hub.sha})


def test_a_used_tag_is_refused_before_the_upload(cli, hub, release, write_split):
    cli("publish", REPO, release, "--tag", "v1")
    write_split("test", CHANGED)
    assert "already has the tag v1" in cause(cli("publish", REPO, release, "--tag", "v1"))
    assert hub.commits == 1


@pytest.mark.parametrize(
    "arguments", [["hvulao"], ["a/b/c"], ["lab/two words"], [REPO, "--tag", "v 1"], [REPO, "--tag", "a..b"]]
)
def test_bad_names_are_refused_offline(cli, hub, release, arguments):
    assert "not a" in cause(cli("publish", *arguments, release))
    assert hub.requests == []


@pytest.mark.parametrize(
    ("token", "expected"),
    [("", "no Hugging Face token"), ("hf_wrong", "token was refused"), (f"{TOKEN} \x1bx", "stray character")],
)
def test_a_missing_or_refused_token(cli, hub, release, monkeypatch, token, expected):
    monkeypatch.setenv("HF_TOKEN", token)
    result = cli("publish", REPO, release)
    assert expected in cause(result) and "HF_TOKEN" in cause(result)
    assert "hf_wrong" not in result.err and hub.files is None


def test_a_token_that_may_only_read(cli, hub, release):
    hub.mishaps["create"] = lambda request: request.reply(403)
    assert f"may not write to {REPO}" in cause(cli("publish", REPO, release))


def test_the_token_is_hidden_even_if_the_server_repeats_it(cli, hub, release):
    hub.mishaps["commit"] = lambda r: r.reply(500, headers={"X-Error-Message": r.headers["Authorization"]})
    assert "500 Bearer <token>" in cause(cli("publish", REPO, release))


def test_no_connection(cli, hub, release, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", CLOSED)
    assert "nothing was published; check the connection" in cause(cli("publish", REPO, release))


@pytest.mark.parametrize("step", ["preupload", "batch", "put", "validate", "commit"])
def test_a_broken_connection_leaves_the_hub_as_it_was(cli, hub, release, write_split, step):
    hub.mishaps = {step: hang_up}
    assert "check the connection" in cause(cli("publish", REPO, release))
    assert hub.files is None

    hub.mishaps = {}
    cli("publish", REPO, release)
    before = dict(hub.files)
    hub.mishaps = {step: hang_up}
    write_split("test", CHANGED)
    cause(cli("publish", REPO, release))
    assert hub.files == before


@pytest.mark.parametrize("step", ["whoami", "info", "create", "preupload", "batch", "put", "commit"])
def test_a_silent_hub_is_given_up(cli, hub, release, monkeypatch, step):
    done = threading.Event()

    def stall(request):
        done.wait(30)

    monkeypatch.setattr("hvulao.hub.publishing.TIMEOUT_SECONDS", 0.5)
    hub.mishaps = {step: stall}
    result = cli("publish", REPO, release)
    done.set()
    assert "timed out" in cause(result)
    assert hub.files is None


def test_a_repository_that_cannot_be_withdrawn_is_named_and_used_next_time(cli, hub, release):
    hub.mishaps = {"commit": hang_up, "delete": hang_up}
    assert "could not be removed" in cli("publish", REPO, release).err
    hub.mishaps = {}
    assert (cli("publish", REPO, release).status, hub.commits) == (0, 1)


def test_a_failed_tag_says_that_the_data_is_there(cli, hub, release):
    hub.mishaps = {"tag": hang_up}
    assert "published, but not tagged" in cause(cli("publish", REPO, release, "--tag", "v1"))
    assert hub.commits == 1


def test_a_commit_made_meanwhile_is_not_overwritten(cli, hub, release, write_split):
    cli("publish", REPO, release)
    before = dict(hub.files)

    def commit_meanwhile(request):
        hub.commits += 1
        return True

    hub.mishaps = {"validate": commit_meanwhile}
    write_split("test", CHANGED)
    assert "412" in cause(cli("publish", REPO, release))
    assert hub.files == before


def test_a_row_that_breaks_an_invariant_is_never_uploaded(cli, hub, release, monkeypatch):
    def load_with_a_tag_short(*arguments):
        corpus = load_corpus(*arguments)
        rows = corpus.splits["test"]
        rows[1] = rows[1].model_copy(update={"pos_tags": rows[1].pos_tags[1:]})
        return corpus

    monkeypatch.setattr("hvulao.hub.export.load_corpus", load_with_a_tag_short)
    result = cli("publish", REPO, release)
    assert (result.status, hub.requests) == (1, [])
    assert "test-0002" in result.err and "3 pos_tags for 4 tokens" in result.err
