"""A run's folder: what is in it, and when it may be written over."""

import json
import logging
import shutil
from collections.abc import Callable, Iterable, Iterator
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

FORMAT_VERSION = 1
RECORD, SCORES, LOG, CHECKPOINT = "run.json", "scores.json", "log.txt", "checkpoint.safetensors"
SERIES = "series"
SUMMARIES = ("summary.json", "summary.md", "learning_curve.png", "learning_curve.svg")

_LOCK, _STAGE = ".lock", ".stage"


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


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

    def is_done(self, settings: Settings) -> bool:
        """Whether this very run has finished here. Raises if another run's work is in the way."""
        record, finished = self.record(), self.finished
        if finished or self.checkpoint.exists():
            was, now = _flat(record["settings"]), _flat(json.loads(as_json(asdict(settings))))
            if key := next((key for key in now if was.get(key) != now[key]), None):
                raise InputError(
                    f"{self.path}: holds {'a finished' if finished else 'an unfinished'} run with {key} "
                    f"{was.get(key)}, not {now[key]}; choose another folder, or replace it with --overwrite"
                )
        return finished

    def scores(self) -> dict[str, Any]:
        return dict(read_json(self.path / SCORES))

    def write_record(self, **record: object) -> None:
        write_text(self.path / RECORD, as_json({"format_version": FORMAT_VERSION, **record}))

    def clear(self) -> None:
        """Remove what earlier runs wrote, and nothing that a user has added."""
        if not self.record():
            return
        # The scores go first and the record last, so that a kill halfway leaves an unfinished run.
        self._remove([SCORES, CHECKPOINT, *self.record().get("files", ()), LOG, *SUMMARIES])
        for record in self.path.glob(f"{SERIES}/*/{RECORD}"):
            RunFolder(record.parent).clear()
            record.unlink()
            if not any(record.parent.iterdir()):
                record.parent.rmdir()

    def _remove(self, names: Iterable[object]) -> None:
        present = {child.name: child for child in self.path.iterdir()}
        for child in (present[name] for name in dict.fromkeys(map(str, names)) if name in present):
            if child.is_dir() and not child.is_symlink():
                shutil.rmtree(child)
            else:
                child.unlink()

    def finish(self, write: Callable[[Path], None], record: dict[str, Any], scores: dict[str, Any]) -> None:
        """Have `write` fill a staging folder, then move its files in and mark the run as finished."""
        self._remove([_STAGE])
        (stage := self.path / _STAGE).mkdir()
        try:
            write(stage)
            # Without its manifest, a folder with half of a model is no model.
            names = sorted(
                (child.name for child in stage.iterdir()), key=lambda name: (name == MANIFEST, name)
            )
            self.write_record(**record, files=names)
            self._remove(names)
            for name in names:
                (stage / name).rename(self.path / name)
        finally:
            self._remove([_STAGE])
        write_text(self.path / SCORES, as_json(scores))
        self._remove([CHECKPOINT])

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path / _LOCK, blocking=False):
                yield
        except Timeout:
            raise InputError(
                f"{self.path}: another process is training here; wait for it, or stop it"
            ) from None

    @contextmanager
    def logged(self) -> Iterator[None]:
        """Copy the library's notes to the run's log."""
        handler, logger = logging.FileHandler(self.path / LOG, encoding="utf-8"), logging.getLogger("hvulao")
        handler.setFormatter(_LogLine("%(asctime)s %(message)s"))
        level = logger.level
        logger.addHandler(handler)
        logger.setLevel(min(logger.getEffectiveLevel(), logging.INFO))
        try:
            yield
        finally:
            logger.setLevel(level)
            logger.removeHandler(handler)
            handler.close()


class _LogLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return visible(super().format(record))


def _flat(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key != "fine_tuning"} | (
        settings.get("fine_tuning") or {}
    )
