"""Putting an export on the Hugging Face Hub, whole or not at all."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import huggingface_hub
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from hvulao.errors import InputError
from hvulao.hub.card import CARD
from hvulao.hub.contents import Export
from hvulao.hub.shards import SHARD, check_shard
from hvulao.version import VERSION

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 60
_NEW_TOKEN = "set HF_TOKEN to a token with write access, or run `hf auth login`"


def check_names(repo_id: str, tag: str | None) -> None:
    """Refuse, offline, the names that the Hub would refuse after the upload."""
    try:
        validate_repo_id(repo_id)
        sound = "/" in repo_id
    except HFValidationError:
        sound = False
    if not sound:
        raise InputError(f"{repo_id}: not a repository's name; give OWNER/NAME, such as my-lab/hvulao")
    if tag is not None and (
        not re.fullmatch(r"\w+([.-]\w+)*", tag) or tag.endswith(".lock") or tag == "main"
    ):
        raise InputError(f"{tag}: not a name for a tag; use letters, digits, dots and hyphens, as in v1.0")


def find_token() -> str:
    token = huggingface_hub.get_token()
    if not token:
        raise InputError(f"no Hugging Face token was found; {_NEW_TOKEN}")
    # The HTTP client would quote, in its error, a token that cannot stand in a header.
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError(f"the Hugging Face token holds a space or another stray character; {_NEW_TOKEN}")
    return token


def checked_files(export: Export, folder: Path) -> dict[str, Path]:
    """The files to upload, by their paths in the repository, once each written row has passed its checks."""
    for split in export.splits:
        check_shard(folder / split.path, export.tagset)
    return {path: folder / path for path in [*(split.path for split in export.splits), CARD]}


def limit_waiting() -> None:
    """Make huggingface_hub give up on a silent server, in the whole process. By default it waits for ever."""
    # Its own client shows which HTTP library this version uses. After some failures it makes a new one.
    client = huggingface_hub.get_session()
    huggingface_hub.set_client_factory(
        partial(type(client), event_hooks=client.event_hooks, follow_redirects=True, timeout=TIMEOUT_SECONDS)
    )


def upload(
    files: dict[str, Path], repo_id: str, token: str, *, public: bool = False, tag: str | None = None
) -> str:
    """Commit `files`, deleting earlier exports' shards in the same commit. Gives the commit's address."""
    api = HfApi(token=token, library_name="hvulao", library_version=VERSION)
    with _explained(api, repo_id, "nothing was published"):
        # To a bad token the Hub says that a private repository does not exist, so ask about the token first.
        api.whoami()
        try:
            # Unlike the other calls, this one overrides the client's timeout even when given none.
            repository = api.dataset_info(repo_id, timeout=TIMEOUT_SECONDS)
        except RepositoryNotFoundError:
            repository = None
        if repository is None:
            api.create_repo(repo_id, repo_type="dataset", private=not public)
            logger.info("created the %s repository %s", "public" if public else "private", repo_id)
        else:
            if tag and tag in (ref.name for ref in api.list_repo_refs(repo_id, repo_type="dataset").tags):
                raise InputError(
                    f"{repo_id} already has the tag {tag}; choose another. Nothing was published"
                )
            logger.info("%s exists, and stays %s", repo_id, "private" if repository.private else "public")
    try:
        commit = _commit(api, repo_id, files, repository)
    except BaseException:
        if repository is None:
            _withdraw(api, repo_id)
        raise
    if tag:
        with _explained(api, repo_id, "the data is published, but not tagged"):
            api.create_tag(repo_id, tag=tag, revision=commit.oid, repo_type="dataset")
    return commit.commit_url


def _commit(
    api: HfApi, repo_id: str, files: dict[str, Path], repository: huggingface_hub.DatasetInfo | None
) -> huggingface_hub.CommitInfo:
    present = [file.rfilename for file in repository.siblings or ()] if repository else []
    stale = [path for path in present if SHARD.fullmatch(path) and path not in files]
    for path in stale:
        logger.info("deleting the earlier shard %s", path)
    additions = [CommitOperationAdd(path, file) for path, file in files.items()]
    with _explained(api, repo_id, "nothing was published"):
        # A .gitignore in the repository would otherwise drop shards from the commit, without an error.
        api.preupload_lfs_files(
            repo_id, additions, repo_type="dataset", free_memory=False, gitignore_content="# nothing\n"
        )
    with _explained(api, repo_id, "the commit was made whole or not at all"):
        return api.create_commit(
            repo_id,
            [*additions, *map(CommitOperationDelete, stale)],
            commit_message=f"Publish with hvulao {VERSION}",
            repo_type="dataset",
            parent_commit=repository.sha if repository else None,
        )


def _withdraw(api: HfApi, repo_id: str) -> None:
    """Delete the repository that this very call created."""
    try:
        with _explained(api, repo_id, "not deleted"):
            api.delete_repo(repo_id, repo_type="dataset")
        logger.info("removed the new repository again")
    except InputError:
        logger.warning("the new repository %s could not be removed; the next publish will use it", repo_id)


@contextmanager
def _explained(api: HfApi, repo_id: str, state: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        # The client's errors share no base: they come from its HTTP library, its uploader and its parsers.
        cause, remedy = _diagnose(error, repo_id)
        cause = " ".join(cause.replace(str(api.token), "<token>").split())[:300]
        raise InputError(f"{api.endpoint}: {cause}; {state}; {remedy}") from None


def _diagnose(error: BaseException, repo_id: str) -> tuple[str, str]:
    if isinstance(error, RuntimeError) and error.__cause__:
        error = error.__cause__
    if not isinstance(error, HfHubHTTPError):
        return str(error) or type(error).__name__, "check the connection and run the command again"
    status = error.response.status_code
    if status == 401:
        return "the token was refused", _NEW_TOKEN
    if status == 403:
        return f"the token may not write to {repo_id}", f"check the owner's name, and {_NEW_TOKEN}"
    return f"the Hub answered {status} {error.server_message or ''}", "run the command again"
