import gzip
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from hvulao.corpus import download
from hvulao.corpus.download import PINS, Pin, git_blob
from hvulao.corpus.locate import find_release
from hvulao.hub.loading import load_dataset
from tests.hub.loopback import CLOSED, loopback_only, serving

TEXT = "ແມວ ນອນ\r\nໝາ ແລ່ນ\r\n".encode()
HASHED = Pin("Datatest1k/testsegsent_1000.txt", "a1", git_blob(TEXT))
COUNTED = Pin("Datatrain10k/10ksegmented.txt", "b2", lines=2)

MISHAPS = {
    "answered 503": lambda request: request.reply(503),
    "broke off": lambda request: request.reply(200, TEXT[:9], {"Content-Length": len(TEXT)}),
    "no connection": lambda request: None,
    "expected": lambda request: request.reply(200, b"<html>Sign in</html>"),
    "expected ": lambda request: request.reply(200, TEXT[:9], {"Content-Length": None}),
}


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves `TEXT` at every address, once it has run out of `mishaps`."""
    server = SimpleNamespace(
        asked=[], mishaps=[], kept=lambda: [p for p in tmp_path.rglob("*") if p.is_file()]
    )

    def respond(request):
        server.asked.append(request.path)
        if server.mishaps:
            return server.mishaps.pop(0)(request)
        return request.reply(200, gzip.compress(TEXT), {"Content-Encoding": "gzip"})

    with loopback_only(), serving(respond) as url:
        monkeypatch.setenv("HVULAO_MIRROR", url)
        monkeypatch.setenv("HVULAO_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(download, "PINS", (HASHED, COUNTED))
        monkeypatch.setattr(download, "RETRY_PAUSES", (0, 0))
        yield server


def test_fetch_takes_each_file_at_its_commit_and_only_once(cli, server):
    first, second = cli("fetch"), cli("fetch")
    folder = Path(first.out.strip())
    assert server.asked == [f"/a1/{HASHED.path}", f"/b2/{COUNTED.path}"]
    assert (folder / HASHED.path).read_bytes() == (folder / COUNTED.path).read_bytes() == TEXT
    assert "downloading" in first.err and second == (0, first.out, "")


def test_the_download_is_the_default_release_and_is_not_called_hvulao(server):
    release = find_release()
    assert list(release.splits) == ["train", "test"]
    assert release.root.name != "hvulao"


def test_a_damaged_file_in_the_cache_is_downloaded_again(server):
    file = download.fetch() / HASHED.path
    file.write_bytes(TEXT.replace(b"\r", b""))
    download.fetch()
    assert file.read_bytes() == TEXT and len(server.asked) == 3


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_passing_failure_is_retried(server, mishap):
    server.mishaps = [MISHAPS[mishap]] * 2
    assert (download.fetch() / HASHED.path).read_bytes() == TEXT


@pytest.mark.parametrize("pin", [HASHED, COUNTED])
@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_lasting_failure_keeps_nothing(cli, server, monkeypatch, mishap, pin):
    monkeypatch.setattr(download, "PINS", (pin,))
    server.mishaps = [MISHAPS[mishap]] * 3
    result = cli("fetch")
    assert (result.status, result.out, server.kept()) == (2, "", [])
    assert mishap in result.err.splitlines()[-1]


def test_a_missing_file_is_not_retried_and_those_before_it_are_kept(cli, server):
    server.mishaps = [lambda request: request.reply(200, TEXT), lambda request: request.reply(404)]
    assert f"error: {COUNTED.path}: cannot be downloaded" in cli("fetch").err
    assert len(server.asked) == 2
    assert cli("fetch").status == 0 and len(server.asked) == 3


def test_without_the_train_json_the_dataset_loads_and_commands_stop(cli, server, monkeypatch, caplog):
    tags = PINS[-1]
    assert [pin for pin in PINS if pin.optional] == [tags]
    monkeypatch.setattr(download, "PINS", (HASHED, COUNTED, tags))
    with pytest.raises(download.LacksTrainTags) as raised:
        download.fetch()
    folder = raised.value.folder
    damaged = folder / tags.path
    damaged.write_text('[[{"word": "ແມວ", "label": "V"}, {"word": "ນອນ", "label": "V"}]]', "utf-8")

    rows = load_dataset("hvulao", split="train")
    assert [row["pos_tags"] for row in rows] == [None, None]
    assert f"{tags.path}: cannot be downloaded" in caplog.text
    for command in (["fetch"], ["publish", "lab/hvulao", "--dry-run"]):
        result = cli(*command)
        assert result.status == 2 and f"give {folder} as RELEASE" in result.err


def test_a_silent_server_and_an_endless_file_are_given_up(cli, server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(download, "TIMEOUT_SECONDS", 0.02)
        patch.setattr(download, "RETRY_PAUSES", ())
        server.mishaps = [lambda request: time.sleep(0.5)]
        assert "no answer" in cli("fetch").err
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 10)
    assert "larger than" in cli("fetch").err


@pytest.mark.parametrize("mirror", [CLOSED, "http://me:secret@127.0.0.1:9", "some/folder"])
def test_offline_it_says_how_to_use_a_local_copy(cli, server, monkeypatch, mirror):
    monkeypatch.setenv("HVULAO_MIRROR", mirror)
    result = cli("fetch")
    assert result.status == 2 and "set HVULAO_DATA" in result.err
    assert "secret" not in result.err


def test_the_pins_accept_the_real_files(data):
    present = [pin for pin in PINS if (data / "release" / pin.path).exists()]
    assert len(present) >= 5
    assert [pin.fault((data / "release" / pin.path).read_bytes()) for pin in present] == [None] * len(present)
