"""`hvulao.json`, the file that makes a folder a model: its format version, its kind and its provenance."""

import json
from pathlib import Path
from typing import Any

from hvulao.errors import InputError
from hvulao.files.reading import read_json
from hvulao.files.writing import write_text
from hvulao.version import VERSION

MANIFEST = "hvulao.json"
FORMAT_VERSION = 1


def write_manifest(folder: Path, kind: str, **details: object) -> None:
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, "hvulao": VERSION, **details}
    write_text(folder / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=2) + "\n")


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder}: not a model, for it has no {MANIFEST}; give a folder from `hvulao train`"
        )
    manifest = read_json(path)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("kind"), str):
        raise InputError(f"{path}: names no kind of model; train the model again")
    if manifest.get("format_version") != FORMAT_VERSION:
        raise InputError(
            f"{path}: found model format {manifest.get('format_version')}, expected {FORMAT_VERSION}; "
            "upgrade hvulao"
        )
    return manifest
