"""Which corpus, and which copy of it, an export comes from. A card claims nothing that this cannot show."""

from typing import Literal, NamedTuple

from hvulao.corpus.download import PINS
from hvulao.corpus.release import SAMPLE, UPSTREAM_NAMES, LayerName, Release
from hvulao.files.reading import Source

Origin = Literal["hvulao", "sample", "other"]

TITLES: dict[Origin, str] = {"hvulao": "HVULao", "sample": "hvulao sample", "other": "Segmented Lao corpus"}
UPSTREAM_PAGE = "https://github.com/HaHVU/HVULao_NLP"
CITATION = """\
@article{nguyentien2025hvulao,
  author  = {Nguyen-Tien, Ha and Palongve, Thongphan and Nguyen-Quy, Cuong and Le-Trung, Kien},
  title   = {Semi-Automatic Construction and Benchmarking of a Word-Segmented Corpus
             for {Lao} Using {LLMs} and Transformer Models},
  journal = {Informatica},
  volume  = {49},
  pages   = {379--394},
  year    = {2025},
  doi     = {10.31449/inf.v49i27.11195}
}"""


class Copy(NamedTuple):
    """How one of the release's files compares with the pinned one."""

    split: str
    file: str
    verdict: str
    differs: bool = False


def origin_of(release: Release) -> Origin:
    if isinstance(release.root, type(SAMPLE)) and release.root.resolve().is_relative_to(SAMPLE.resolve()):
        return "sample"
    upstream = (
        source.name.lower() in UPSTREAM_NAMES.get(split.name, {}).get(layer, ())
        for split in release.splits.values()
        for layer, source in split.layers.items()
    )
    return "hvulao" if all(upstream) else "other"


def copies(release: Release) -> list[Copy]:
    """One for each layer of a release in upstream's layout."""
    return [
        _compare(split.name, layer, split.layers.get(layer))
        for split in release.splits.values()
        for layer in UPSTREAM_NAMES[split.name]
    ]


def _compare(split: str, layer: LayerName, source: Source | None) -> Copy:
    name = UPSTREAM_NAMES[split][layer][0]
    pin = next(pin for pin in PINS if pin.path.endswith(f"/{name}"))
    if source is None:
        return Copy(split, name, "absent")
    content, commit = source.read_bytes(), f"`{pin.commit[:7]}`"
    if pin.blob:
        differs = bool(pin.fault(content))
        return Copy(split, source.name, f"{'differs from' if differs else 'identical to'} {commit}", differs)
    if (length := len(content.decode(errors="replace"))) == pin.characters:
        return Copy(split, source.name, f"as long as in {commit}; no hash is known")
    verdict = f"differs from {commit}: {length:,} characters for upstream's {pin.characters:,}"
    return Copy(split, source.name, verdict, differs=True)
