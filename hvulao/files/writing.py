"""Writing outputs: whole or not at all, and never over an input."""

import os
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hvulao.errors import InputError
from hvulao.files.reading import Source


def refuse_overwrite(target: Path, inputs: Iterable[Source | None]) -> None:
    """Raise if writing `target`, a file or a folder, would replace any of `inputs`."""
    if not target.exists() or not (target.is_file() or target.is_dir()):
        return
    for source in inputs:
        path = Path(source.root.filename or "") if isinstance(source, zipfile.Path) else source
        if path and path.exists() and (path.samefile(target) or target.resolve() in path.resolve().parents):
            raise InputError(f"{target}: writing here would replace the input {path}; choose another output")


def _beside(target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")


class _UnwritableError(InputError):
    strerror: str


@contextmanager
def _explained(target: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, _UnwritableError) as error:
        # A failure inside a scratch folder is told again under the name that the user gave.
        cause = error.strerror or str(error)
        failure = _UnwritableError(f"{target}: cannot be written ({cause}); check the path and the disk")
        failure.strerror = cause
        raise failure from None


@contextmanager
def atomic_file(target: Path, inputs: Iterable[Source | None] = ()) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `target` only when the block succeeds."""
    refuse_overwrite(target, inputs)
    with _explained(target):
        if target.exists() and not target.is_file():
            # A device or a pipe, such as /dev/null, has to be written to rather than replaced.
            with target.open("wb") as stream:
                yield stream
            return
        real = target.resolve()
        scratch = _beside(real)
        try:
            with scratch.open("xb") as stream:
                if real.exists():
                    shutil.copymode(real, scratch)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            scratch.replace(real)
        finally:
            scratch.unlink(missing_ok=True)


def write_text(target: Path, text: str, inputs: Iterable[Source | None] = ()) -> None:
    with atomic_file(target, inputs) as stream:
        stream.write(text.encode())


@contextmanager
def atomic_folder(
    target: Path, is_ours: Callable[[Path], bool], inputs: Iterable[Source | None] = ()
) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `target` only when the block succeeds.

    A `target` that holds anything is replaced only if `is_ours` says that all of it is an earlier output.
    """
    refuse_overwrite(target, inputs)
    with _explained(target):
        real = target.resolve()
        if real.exists() and (not real.is_dir() or (any(real.iterdir()) and not is_ours(real))):
            raise InputError(
                f"{target}: holds files that this command did not write, or that were edited since; "
                "choose a new or empty folder"
            )
        if real == Path.cwd() or real in Path.cwd().parents:
            raise InputError(f"{target}: the working folder cannot be replaced; name a folder inside it")
        scratch, old = _beside(real), _beside(real)
        scratch.mkdir()
        try:
            yield scratch
            if real.exists():
                real.rename(old)
            scratch.rename(real)
        finally:
            if old.exists() and not real.exists():
                old.rename(real)
            shutil.rmtree(scratch, ignore_errors=True)
            shutil.rmtree(old, ignore_errors=True)
