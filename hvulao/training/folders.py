"""A run's folder: what is in it, and when it may be written over."""

import json
import logging
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hvulao.errors import InputError
from hvulao.files.escaping import visible
from hvulao.files.reading import read_json
from hvulao.files.writing import write_text
from hvulao.models.manifest import MANIFEST
from hvulao.training.settings import Settings

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
RECORD, SCORES, LOG, CHECKPOINT = "run.json", "scores.json", "log.txt", "checkpoint.safetensors"
SERIES = "series"

_LOCK, _STAGE = ".lock", ".stage"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty folder inside `folder`. Its name is fixed, so that the next use clears what a kill left."""
    stage = folder / _STAGE
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


class RunFolder:
    """`run.json` makes a folder a run, and `scores.json`, written last, a finished one."""

    def __init__(self, path: Path) -> None:
        self.path, self.checkpoint = path, path / CHECKPOINT

    @property
    def finished(self) -> bool:
        return (self.path / SCORES).exists()

    def record(self) -> dict[str, Any]:
        """What `run.json` says; nothing for a folder that is new or empty."""
        if not (self.path / RECORD).is_file():
            if self.path.exists() and (
                self.path.is_file() or {p.name for p in self.path.iterdir()} - {_LOCK}
            ):
                raise InputError(f"{self.path}: exists and is not a run; choose a new or empty folder")
            return {}
        record = read_json(self.path / RECORD)
        version = record.get("format_version") if isinstance(record, dict) else None
        if version != FORMAT_VERSION or not isinstance(record.get("settings"), dict):
            raise InputError(
                f"{self.path / RECORD}: found run format {version}, expected {FORMAT_VERSION}; "
                "upgrade hvulao, or choose another folder"
            )
        return dict(record)

    def conflict(self, settings: Settings) -> str | None:
        """What stands in the way of a run with `settings`: another run's result, or its checkpoint."""
        record = self.record()
        if self.finished or self.checkpoint.exists():
            was, now = _flat(record["settings"]), _flat(json.loads(as_json(asdict(settings))))
            if key := next((key for key in now if was.get(key) != now[key]), None):
                state = "a finished" if self.finished else "an unfinished"
                return f"{self.path}: holds {state} run with {key} {was.get(key)}, not {now[key]}"
        return None

    def scores(self) -> dict[str, Any]:
        return dict(read_json(self.path / SCORES))

    def note(self, **facts: object) -> None:
        write_text(self.path / RECORD, as_json({"format_version": FORMAT_VERSION} | self.record() | facts))

    def clear(self) -> None:
        """Remove what earlier runs wrote, and nothing that a user has added."""
        if not (record := self.record()):
            return
        # The scores go first and the record last, so that a kill halfway leaves an unfinished run.
        for name in (SCORES, CHECKPOINT, LOG):
            (self.path / name).unlink(missing_ok=True)
        self._remove(record.get("files", []))
        shutil.rmtree(self.path / _STAGE, ignore_errors=True)
        for other in self.path.glob(f"{SERIES}/*/{RECORD}"):
            RunFolder(other.parent).clear()
            self._remove([other.relative_to(self.path).as_posix()])
        write_text(self.path / RECORD, as_json({"format_version": FORMAT_VERSION, "settings": {}}))

    def _remove(self, names: Collection[str]) -> None:
        """Remove these files, and the folders that this leaves empty."""
        for name in sorted(_files_in(self.path) & set(map(str, names))):
            (self.path / name).unlink()
            for folder in (self.path / parent for parent in Path(name).parents[:-1]):
                if not any(folder.iterdir()):
                    folder.rmdir()

    @contextmanager
    def adding(self) -> Iterator[Path]:
        """Yield an empty folder whose files join the run, and its record, when the block succeeds."""
        with staging(self.path) as stage:
            yield stage
            new, earlier = _files_in(stage), set(map(str, self.record().get("files", [])))
            self._remove(new & earlier)
            # Without its manifest, a folder with half of a model is no model.
            names = sorted((child.name for child in stage.iterdir()), key=lambda name: name == MANIFEST)
            for taken in (self.path / name for name in names if os.path.lexists(self.path / name)):
                kept = taken.rename(taken.with_name(f"{taken.stem}.kept-{os.urandom(2).hex()}{taken.suffix}"))
                logger.warning("%s was not this run's, so it is now %s", taken, kept.name)
            self.note(files=sorted(new | earlier))
            for name in new:
                # safetensors writes files that only their owner can read.
                shutil.copymode(self.path / RECORD, stage / name)
            for name in names:
                (stage / name).rename(self.path / name)

    def finish(self, scores: dict[str, Any]) -> None:
        write_text(self.path / SCORES, as_json(scores))
        self.checkpoint.unlink(missing_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path / _LOCK, timeout=0):
                yield
        except Timeout:
            raise InputError(
                f"{self.path}: another process is training here; wait for it, or stop it"
            ) from None

    @contextmanager
    def logged(self) -> Iterator[None]:
        """Copy the library's notes to the run's log."""
        handler, notes = logging.FileHandler(self.path / LOG, encoding="utf-8"), logging.getLogger("hvulao")
        handler.setFormatter(_LogLine("%(asctime)s %(message)s"))
        level = notes.level
        notes.addHandler(handler)
        notes.setLevel(min(notes.getEffectiveLevel(), logging.INFO))
        try:
            yield
        finally:
            notes.setLevel(level)
            notes.removeHandler(handler)
            handler.close()


class _LogLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return visible(super().format(record))


def _flat(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key != "fine_tuning"} | (
        settings.get("fine_tuning") or {}
    )
