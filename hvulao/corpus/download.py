"""Downloading the pinned release into the cache."""

import hashlib
import logging
import os
import time
from pathlib import Path
from typing import NamedTuple

from hvulao.errors import InputError
from hvulao.files.cache import cache_folder
from hvulao.files.writing import atomic_file

UPSTREAM = "https://raw.githubusercontent.com/HaHVU/HVULao_NLP"
MAX_DOWNLOAD_BYTES = 128 * 2**20
TIMEOUT_SECONDS = 20
RETRY_PAUSES = (0.5, 2.0)

logger = logging.getLogger(__name__)


def git_blob(content: bytes) -> str:
    """The hash by which git, and so GitHub, knows a file."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


class Pin(NamedTuple):
    """One of upstream's files, the commit that holds it, and what is known of its content."""

    path: str
    commit: str
    blob: str | None = None
    lines: int = 0
    characters: int | None = None
    optional: bool = False
    """The rows load without it. Such a pin stands last, so that the others are there if it fails."""

    def fault(self, content: bytes) -> str | None:
        """Why `content` cannot be this file."""
        if self.blob and (found := git_blob(content)) != self.blob:
            return f"its hash is {found}, expected {self.blob}"
        if self.lines and (count := len(content.splitlines())) < self.lines:
            return f"it has {count:,} lines, expected {self.lines:,}"
        return None


_TEST_TEXT, _TAGS = "ec8be4f1a541f3a5c76b4ebda39a9b2795d5c568", "a7c74264235a8152cf83ea6633eef252b7174397"
PINS = (
    Pin("Datatest1k/testorgin1000.txt", _TEST_TEXT, "947448807484bb994877ae5d32cba1cfdd5e2d9b"),
    Pin("Datatest1k/testsegsent_1000.txt", _TEST_TEXT, "46254839d798fa7140d627fdef440109be9f4285"),
    Pin("Datatest1k/testtag1k.json", _TAGS, "af7c282ae5521c3229d3556cf9874b3bb38cf0f1"),
    # No verified hash is known for these two. Counting lines catches a cut file or a sign-in page.
    Pin(
        "Datatrain10k/10korinsentecces.txt",
        "3cea3df2e4685ff708453909b5e9f8e61e70f1f1",
        lines=10_000,
        characters=889_284,
    ),
    Pin(
        "Datatrain10k/10ksegmented.txt",
        "25969aac59c5c1d4f6d71323b88e758ccc049387",
        lines=10_000,
        characters=1_031_246,
    ),
    Pin("Datatrain10k/10kcorpustag.json", _TAGS, "ed4b785f1f63cb3d795e02720896fa4a84cb32bc", optional=True),
)


class LacksTrainTags(InputError):
    """All of the release is in `folder` but the train JSON, which failed as `failure` says."""

    def __init__(self, failure: str, folder: Path) -> None:
        super().__init__(failure, folder)
        self.failure, self.folder = failure, folder

    def __str__(self) -> str:
        return f"{self.failure}; try again, or to go on without train's tags, give {self.folder} as RELEASE"


class _Failure(Exception):
    """A download that went wrong, and might not a second time."""


class _Refusal(_Failure):
    """One that would."""


def fetch() -> Path:
    """The folder of the pinned release, after downloading whatever it lacks or holds damaged.

    `HVULAO_MIRROR` names another server with upstream's `<commit>/<path>` addresses.
    """
    commits = hashlib.sha256("".join(pin.commit for pin in PINS).encode()).hexdigest()
    # Never `hvulao`: datasets.load_dataset would take such a folder's files for the dataset's rows.
    folder = cache_folder() / f"release-{commits[:8]}"
    server = (os.environ.get("HVULAO_MIRROR") or UPSTREAM).rstrip("/")
    for pin in PINS:
        target = folder / pin.path
        if target.is_file():
            if not (fault := pin.fault(target.read_bytes())):
                continue
            logger.warning("%s is not the pinned file: %s", target, fault)
        logger.info("downloading %s", pin.path)
        try:
            content = _download_with_retries(f"{server}/{pin.commit}/{pin.path}", pin)
        except _Failure as failure:
            cause = f"{pin.path}: cannot be downloaded from {server.rpartition('@')[2]} ({failure})"
            if pin.optional:
                # A damaged copy would be read as the release's own.
                target.unlink(missing_ok=True)
                raise LacksTrainTags(cause, folder) from None
            raise InputError(
                f"{cause}; try again, "
                "or use a local copy of github.com/HaHVU/HVULao_NLP: set HVULAO_DATA to its folder or ZIP, "
                "or pass that as RELEASE or data_dir="
            ) from None
        with atomic_file(target) as stream:
            stream.write(content)
    return folder


def _download_with_retries(url: str, pin: Pin) -> bytes:
    for pause in RETRY_PAUSES:
        try:
            return _download(url, pin)
        except _Refusal:
            raise
        except _Failure as failure:
            logger.info("%s: %s; trying again", pin.path, failure)
            time.sleep(pause)
    return _download(url, pin)


def _download(url: str, pin: Pin) -> bytes:
    import requests
    from tqdm import tqdm

    content = bytearray()
    try:
        with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if (status := response.status_code) != 200:
                passing = status >= 500 or status in (408, 429)
                raise (_Failure if passing else _Refusal)(f"the server answered {status}")
            total = response.raw.length_remaining
            with tqdm(total=total, unit="B", unit_scale=True, leave=False, disable=None) as progress:
                for block in response.iter_content(2**16):
                    content += block
                    if len(content) > MAX_DOWNLOAD_BYTES:
                        raise _Refusal(f"it is larger than {MAX_DOWNLOAD_BYTES >> 20} MiB")
                    # Content-Length counts the compressed bytes, as `tell` does.
                    progress.update(response.raw.tell() - progress.n)
    except requests.Timeout:
        raise _Failure(f"no answer in {TIMEOUT_SECONDS} s") from None
    except requests.exceptions.SSLError:
        raise _Refusal("no trusted TLS connection") from None
    except requests.ConnectionError:
        raise _Failure("no connection") from None
    except ValueError:
        raise _Refusal("HVULAO_MIRROR is not an http or https address") from None
    except requests.RequestException:
        raise _Failure("the transfer broke off") from None
    if fault := pin.fault(whole := bytes(content)):
        raise _Failure(fault)
    return whole
