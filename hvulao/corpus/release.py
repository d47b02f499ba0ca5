"""The layout of a release: which file is which layer of which split."""

import logging
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from hvulao.errors import InputError
from hvulao.files.reading import Source, read_json

log = logging.getLogger(__name__)

LayerName = Literal["raw", "segmented", "tagged"]

PLAIN_NAMES: dict[LayerName, str] = {"raw": "raw.txt", "segmented": "segmented.txt", "tagged": "tagged.json"}
UPSTREAM_NAMES: dict[str, dict[LayerName, tuple[str, ...]]] = {
    # Today's name first, then those of older releases.
    "train": {
        "raw": ("10korinsentecces.txt", "10ktrainorin.txt"),
        "segmented": ("10ksegmented.txt",),
        "tagged": ("10kcorpustag.json", "10ktraintag.json"),
    },
    "test": {
        "raw": ("testorgin1000.txt", "testorgin1k.txt"),
        "segmented": ("testsegsent_1000.txt",),
        "tagged": ("testtag1k.json",),
    },
}
DESCRIPTION = "release.json"
"""An optional file at the root, in which a release can say that a split has fewer than three layers."""

SAMPLE = Path(__file__).with_name("sample")
"""A few dozen model-labelled sentences with planted faults. Never a stand-in for the corpus."""

_UPSTREAM_FOLDERS = {"datatrain10k": "train", "datatest1k": "test"}
_SPLIT_ORDER = {"train": 0, "validation": 1, "dev": 1, "test": 2}


@dataclass(frozen=True)
class SplitFiles:
    name: str
    layers: dict[LayerName, Source]
    folder: Source | None = None
    """None where the layers were named one by one."""
    missing: tuple[LayerName, ...] = ()
    """The layers that the split should have and lacks."""
    may_be_tagged: bool = False
    """Its one file stands as `segmented`, but nobody has said which layer it is."""

    def file_name(self, layer: LayerName) -> str:
        """What this split's layout calls `layer`, whether or not it is there."""
        if layer in self.layers:
            return self.layers[layer].name
        upstream = UPSTREAM_NAMES.get(self.name, {})
        if any(source.name.lower() in upstream.get(name, ()) for name, source in self.layers.items()):
            return upstream[layer][0]
        return PLAIN_NAMES[layer]


@dataclass(frozen=True)
class Release:
    splits: dict[str, SplitFiles]
    root: Source | None = None
    absent: dict[str, Source] = field(default_factory=dict)
    """Splits that have a folder, or a mention in `release.json`, but no file that is a layer."""

    @property
    def location(self) -> Source:
        """Its folder, or else its first file."""
        return self.root or self.sources[0]

    @property
    def sources(self) -> list[Source]:
        return [source for split in self.splits.values() for source in split.layers.values()]

    def label(self, source: Source) -> str:
        """How messages name a file: from the release's root, or as it was given."""
        if self.root is None:
            return str(source)
        if isinstance(source, Path):
            return source.relative_to(str(self.root)).as_posix()
        return str(source).removeprefix(str(self.root)).strip("/")


def release_of_layers(
    raw: Path | None = None, segmented: Path | None = None, tagged: Path | None = None
) -> Release:
    """One split from files named one by one: `train` or `test` if a name shows it, else `data`."""
    given: dict[LayerName, Path | None] = {"raw": raw, "segmented": segmented, "tagged": tagged}
    paths = {layer: path for layer, path in given.items() if path is not None}
    for layer, path in paths.items():
        if not path.exists() or path.is_dir():
            raise InputError(f"{path}: no such file; check the path given for the {layer} layer")
    hints = (_upstream_split(path.name) or path.resolve().parent.name.lower() for path in paths.values())
    name = next((hint for hint in hints if hint in _SPLIT_ORDER), "data")
    return Release({name: SplitFiles(name, dict(paths))})


def open_release(path: str | Path) -> Release:
    """Find the splits in a folder or a ZIP, in upstream's layout or the plain one."""
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"{path}: no such folder or ZIP; check the path")
    if not path.is_dir() and not zipfile.is_zipfile(path):
        if path.suffix.lower() == ".zip":
            raise InputError(f"{path}: not a whole ZIP, perhaps because it was cut short; fetch it again")
        raise InputError(
            f"{path}: neither a folder nor a ZIP; unpack any other archive, "
            "and name single files with --raw, --segmented or --tagged"
        )
    try:
        root: Source = path if path.is_dir() else zipfile.Path(path)
        # An archive usually wraps the release in a folder or two.
        for _ in range(3):
            if splits := _find_splits(root):
                return _release_of(splits, root)
            if len(inner := _subfolders(root)) != 1:
                break
            root = inner[0]
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: cannot be read ({error}); check its permissions, or fetch it again"
        ) from None
    raise InputError(
        f"{path}: holds no release; expected upstream's Datatrain10k and Datatest1k, "
        "or <split>/raw.txt, segmented.txt and tagged.json"
    )


def _release_of(found: dict[str, SplitFiles], root: Source) -> Release:
    declared = _declared_layers(root / DESCRIPTION)
    splits = {}
    for name in sorted(found, key=lambda name: (_SPLIT_ORDER.get(name, 3), name)):
        expected = declared.get(name, PLAIN_NAMES)
        missing = tuple(
            layer for layer in PLAIN_NAMES if layer in expected and layer not in found[name].layers
        )
        splits[name] = replace(found[name], missing=missing)
    promised: dict[str, Source] = {name: root / name for name in declared}
    for folder in _subfolders(root):
        if (name := _split_named_by(folder)) in _SPLIT_ORDER:
            promised[name] = folder
    return Release(splits, root, {name: folder for name, folder in promised.items() if name not in splits})


def _declared_layers(description: Source) -> dict[str, set[str]]:
    if not description.is_file():
        return {}
    try:
        splits = read_json(description).get("splits", {}).items()
        declared = {name: set(split.get("layers", PLAIN_NAMES)) for name, split in splits}
        if all(
            "/" not in name and layers and layers <= PLAIN_NAMES.keys() for name, layers in declared.items()
        ):
            return declared
    except (AttributeError, TypeError):
        pass
    example = '{"splits": {"train": {"layers": ["raw", "segmented"]}}}'
    raise InputError(f"{description}: expected an object such as {example}; mend the file")


def _upstream_split(file_name: str) -> str | None:
    for split, layers in UPSTREAM_NAMES.items():
        if any(file_name.lower() in names for names in layers.values()):
            return split
    return None


def _subfolders(folder: Source) -> list[Source]:
    children: list[Source] = list(folder.iterdir())
    return sorted((c for c in children if c.is_dir() and not c.name.startswith((".", "__"))), key=str)


def _split_named_by(folder: Source) -> str:
    return _UPSTREAM_FOLDERS.get(folder.name.lower(), folder.name.lower())


def _find_splits(root: Source) -> dict[str, SplitFiles]:
    """Upstream's repository has had stray copies at its root, so a split's own folder comes before those."""
    at_root = {split.name: split for split in _splits_in(root)}
    splits: dict[str, SplitFiles] = {}
    for folder in _subfolders(root):
        for split in _splits_in(folder):
            if _is_copy(split, folder, at_root):
                log.warning("%s: passed over as a copy of the files beside it", folder)
                continue
            if other := splits.get(split.name):
                raise InputError(
                    f"{root}: both {other.folder} and {folder} hold the split {split.name}; move one away"
                )
            splits[split.name] = split
    return at_root | splits


def _is_copy(split: SplitFiles, folder: Source, at_root: dict[str, SplitFiles]) -> bool:
    """Whether `folder` is a backup or a repair of files at the root."""
    if split.name != _split_named_by(folder):
        return split.name in at_root
    # In the plain layout a copy takes its folder's name, so only the names of its files give it away.
    beside = {source.name for other in at_root.values() for source in other.layers.values()}
    return split.name not in _SPLIT_ORDER and all(source.name in beside for source in split.layers.values())


def _splits_in(folder: Source) -> list[SplitFiles]:
    children: list[Source] = list(folder.iterdir())
    files = {child.name.lower(): child for child in children if child.is_file()}
    own_name = (folder.resolve() if isinstance(folder, Path) else folder).name.lower() or "data"
    plain: dict[LayerName, tuple[str, ...]] = {
        "raw": (PLAIN_NAMES["raw"],),
        "segmented": (PLAIN_NAMES["segmented"],),
        "tagged": (PLAIN_NAMES["tagged"], "tagged.jsonl", "tagged.conllu"),
    }
    found: dict[str, dict[LayerName, Source]] = {}
    for split, layout in [*UPSTREAM_NAMES.items(), (own_name, plain)]:
        for layer, names in layout.items():
            for name in names:
                if name in files:
                    found.setdefault(split, {}).setdefault(layer, files[name])
    return [SplitFiles(split, layers, folder) for split, layers in found.items()]
