"""Rebuilding the weights that the package ships: `python -m hvulao.training.linear_shipped [RELEASE]`."""

from pathlib import Path

import click

from hvulao.corpus.download import PINS
from hvulao.corpus.loading import checksum, load_corpus
from hvulao.corpus.locate import find_release
from hvulao.corpus.release import Release
from hvulao.corpus.splits import SEED, without
from hvulao.errors import HvulaoError
from hvulao.files.writing import atomic_folder
from hvulao.models.loading import SHIPPED
from hvulao.models.manifest import MANIFEST
from hvulao.training.linear import train_linear

CREDIT = (
    "The HVULao corpus, labelled by its authors' annotators: Ha Nguyen-Tien, Thongphan Palongve, "
    "Cuong Nguyen-Quy and Kien Le-Trung, Informatica 49 (2025) 379-394, DOI 10.31449/inf.v49i27.11195, "
    "https://github.com/HaHVU/HVULao_NLP"
)
TERMS = (
    "The corpus is reported as CC BY 4.0 (Mendeley Data, DOI 10.17632/5zwym7kwn8.2). Its paper adds that the "
    "source sites allow research and non-commercial reuse."
)


def _is_upstream(release: Release) -> bool:
    found = {source.name: source for source in release.sources}
    pins = {Path(pin.path).name: pin.characters for pin in PINS if pin.characters}
    return all(
        name in found and len(found[name].read_bytes().decode()) == size for name, size in pins.items()
    )


def rebuild(release: Release, folder: Path) -> None:
    """Train on the whole train split, less the sentences that are also in test."""
    corpus = load_corpus(release, tagset=None)
    sentences = without(corpus.split("train"), corpus.split("test"))
    with atomic_folder(folder, lambda old: (old / MANIFEST).is_file(), release.sources) as scratch:
        train_linear(sentences, seed=SEED).save(
            scratch,
            trained_on="the train split, less the sentences that are also in test",
            train_files="upstream's"
            if _is_upstream(release)
            else "a transcribed or edited copy of upstream's",
            sentences=len(sentences),
            release_sha256=checksum(release),
            seed=SEED,
            credit=CREDIT,
            terms=TERMS,
            rebuild="python -m hvulao.training.linear_shipped RELEASE",
        )


@click.command()
@click.argument("release", required=False)
def _main(release: str | None) -> None:
    """Rebuild the shipped weights from RELEASE."""
    try:
        rebuild(find_release(release), SHIPPED)
    except HvulaoError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    _main()
