"""Pointing the checkout's `hvulao/` folder at an export, for the stock `datasets.load_dataset("hvulao")`."""

import os
from pathlib import Path

import yaml

from hvulao.files.writing import write_text
from hvulao.hub.card import metadata
from hvulao.hub.contents import Export


def link(package: Path, export: Export, folder: Path) -> None:
    """Write the `.huggingface.yaml` that overrides the card in `package`, naming the files in `folder`."""
    card = metadata(export)
    for file in card["configs"][0]["data_files"]:
        file["path"] = Path(os.path.relpath(folder.resolve() / file["path"], package.resolve())).as_posix()
    write_text(package / ".huggingface.yaml", yaml.safe_dump(card, sort_keys=False))
