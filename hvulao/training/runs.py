"""Training: one run, or a series of them over seeds and sizes."""

import logging
import os
import platform
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hvulao.corpus.loading import checksum, load_corpus
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import DataError, InputError
from hvulao.files.writing import refuse_overwrite, write_text
from hvulao.training.folders import SERIES, RunFolder
from hvulao.training.recipes import RECIPES, Recipe
from hvulao.training.reports import model_card, summarise, write_summary
from hvulao.training.scores import score
from hvulao.training.selection import GIVEN, Pool, with_test
from hvulao.training.settings import Data, Settings, Trained
from hvulao.version import VERSION

if TYPE_CHECKING:
    from accelerate import Accelerator

logger = logging.getLogger(__name__)

CURVE_POINTS = 5


def train(
    release: Release,
    output: str | Path,
    recipe: str = "paper",
    *,
    test: str | Path | None = None,
    seeds: Sequence[int] = (42,),
    train_size: int | None = None,
    learning_curve: bool = False,
    tagset: Tagset | None = TAGS,
    overwrite: bool = False,
    device: str = "auto",
    precision: str = "auto",
    **changes: Any,
) -> dict[str, Any] | None:
    """Train into `output`, going on from whatever is unfinished there, and return the summary of scores.

    `output` itself is one seed's run at full size, and any other runs are in its `series` folder.
    `changes` are fields of `FineTuning`. Under `torchrun`, processes other than the first return None.
    """
    chosen, root = _recipe(recipe, changes), RunFolder(Path(output))
    release = with_test(release, Path(test) if test else None, chosen)
    base = [Path(chosen.fine_tuning.base_model)] if chosen.fine_tuning else []
    refuse_overwrite(root.path, [*release.sources, *base])
    earlier_seed = root.record().get("settings", {}).get("seed")
    with ExitStack() as stack:
        accelerator = stack.enter_context(_accelerator(chosen, device, precision))
        leads = accelerator is None or accelerator.is_main_process
        if not leads:
            logging.getLogger("hvulao").setLevel(logging.ERROR)
        pool = Pool(load_corpus(release, tagset), chosen)
        if test and pool.test_name != GIVEN:
            raise DataError(
                f"{test}: no sentence can be scored; check the file, and its tags against --tagset"
            )
        full = train_size or len(pool.train)
        points = range(CURVE_POINTS, 0, -1) if learning_curve else [CURVE_POINTS]
        data = {size: pool.select(size) for size in (full * point // CURVE_POINTS for point in points)}
        seed = earlier_seed if earlier_seed in seeds else seeds[0]
        first = Settings(
            recipe, seed, full, checksum(release), tagset if chosen.tags else None, chosen.fine_tuning
        )
        runs = {first: root}
        for seed, size in product(seeds, data):
            folder = RunFolder(root.path / SERIES / f"size-{size}-seed-{seed}")
            runs.setdefault(replace(first, seed=seed, train_size=size), folder)
        afresh = _starts_afresh(root, runs, overwrite)
        waiting = {settings: folder for settings, folder in runs.items() if afresh or not folder.finished}
        if chosen.fine_tuning:
            from hvulao.training.fine_tuning import open_base_model

            # Before anything is written or removed.
            open_base_model(chosen.fine_tuning)
        if accelerator:
            accelerator.wait_for_everyone()
        if leads:
            stack.enter_context(root.locked())
            if afresh:
                root.clear()
        for settings, folder in waiting.items():
            if accelerator:
                accelerator.wait_for_everyone()
            (_run if leads else _fit)(chosen, settings, data[settings.train_size], folder, accelerator)
        if not leads:
            return None
        summary = summarise([(settings, folder.scores()) for settings, folder in runs.items()])
        if len(runs) > 1:
            with root.adding() as stage:
                write_summary(stage, summary)
        return summary


def _starts_afresh(root: RunFolder, runs: dict[Settings, RunFolder], overwrite: bool) -> bool:
    """Whether to clear the folder. Raises where work would be lost unasked."""
    conflict = next(filter(None, (folder.conflict(settings) for settings, folder in runs.items())), None)
    if overwrite:
        # A scheduler repeats a killed command word for word, and that should not lose the checkpoint.
        return bool(conflict) or not any(folder.checkpoint.exists() for folder in runs.values())
    if not conflict and len(runs) == 1 and root.finished:
        conflict = f"{root.path}: this run has finished"
    if conflict:
        raise InputError(f"{conflict}; choose another folder, or replace it with --overwrite")
    return False


def _recipe(name: str, changes: dict[str, Any]) -> Recipe:
    if name not in RECIPES:
        raise InputError(f"no recipe is called {name}; choose from {', '.join(RECIPES)}")
    recipe = RECIPES[name]
    if recipe.fine_tuning:
        changed = replace(recipe.fine_tuning, **changes)
        return replace(recipe, fine_tuning=replace(changed, base_model=os.fspath(changed.base_model)))
    for option in changes:
        logger.warning("--%s does not apply to the %s recipe", option.replace("_", "-"), name)
    return recipe


def _accelerator(recipe: Recipe, device: str, precision: str) -> "AbstractContextManager[Accelerator | None]":
    if recipe.fine_tuning:
        from hvulao.training.devices import training_on

        return training_on(device, precision)
    if int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise InputError("this recipe trains in one process; start it without torchrun")
    return nullcontext()


def _fit(
    recipe: Recipe, settings: Settings, data: Data, folder: RunFolder, accelerator: "Accelerator | None"
) -> Trained:
    if not recipe.fine_tuning or not accelerator:
        model = recipe.function()(data.training, seed=settings.seed)
        return Trained(model, model.save, record={"device": f"{platform.machine()} CPU"})
    from hvulao.training.fine_tuning import Job

    trained: Trained = recipe.function()(
        Job(data, recipe.fine_tuning, settings.seed, accelerator, folder.checkpoint)
    )
    return trained


def _run(
    recipe: Recipe, settings: Settings, data: Data, folder: RunFolder, accelerator: "Accelerator | None"
) -> None:
    packages = [
        "numpy",
        "numba",
        *(["torch", "transformers", "accelerate", "tokenizers"] if accelerator else []),
    ]
    record: dict[str, Any] = {
        "settings": asdict(settings),
        "sentences": {part: len(getattr(data, part)) for part in ("training", "validation", "test")},
        "versions": {"hvulao": VERSION, "python": platform.python_version()}
        | {p: version(p) for p in packages},
    }
    folder.note(**record)
    with folder.logged():
        logger.info(
            "%s, seed %d: %s sentences to train on, %s to validate on",
            *(settings.recipe, settings.seed, f"{len(data.training):,}", f"{len(data.validation):,}"),
        )
        started = time.monotonic()
        trained = _fit(recipe, settings, data, folder, accelerator)
        logger.info("scoring %s %s sentences", f"{len(data.test):,}", data.test_name)
        scores, predictions = score(trained, data, recipe.tags)
        # A resumed run's whole training time is under `fine_tuning`.
        record |= trained.record | {"seconds_since_last_start": time.monotonic() - started}
        folder.note(**record)
        with folder.adding() as stage:
            trained.save(
                stage, recipe=settings.recipe, seed=settings.seed, data_checksum=settings.data_checksum
            )
            for name, text in {"README.md": model_card(settings, record, scores), **predictions}.items():
                write_text(stage / name, text)
        folder.finish(scores)
        logger.info("wrote %s", folder.path)
