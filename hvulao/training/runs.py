"""Training: one run, or a series of them over seeds and sizes."""

import logging
import os
import platform
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hvulao.corpus.loading import checksum, load_corpus
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import InputError
from hvulao.files.writing import refuse_overwrite, write_text
from hvulao.training.folders import SERIES, RunFolder
from hvulao.training.recipes import RECIPES, Recipe
from hvulao.training.reports import model_card, summarise, write_summary
from hvulao.training.selection import Pool
from hvulao.training.settings import Data, Settings, Trained
from hvulao.training.testing import score
from hvulao.version import VERSION

if TYPE_CHECKING:
    from accelerate import Accelerator

logger = logging.getLogger(__name__)

CURVE_POINTS = 5


def train(
    release: Release,
    output: Path,
    recipe: str = "paper",
    *,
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

    `output` itself is the first seed's run at full size, and any other runs are in its `series` folder.
    `changes` are fields of `FineTuning`. Under `torchrun`, processes other than the first return None.
    """
    chosen, root = _recipe(recipe, changes), RunFolder(output)
    base = [Path(chosen.fine_tuning.base_model)] if chosen.fine_tuning else []
    refuse_overwrite(output, [*release.sources, *base])
    root.record()
    accelerator = _accelerator(chosen, device, precision)
    leads = accelerator is None or accelerator.is_main_process
    if not leads:
        logging.getLogger("hvulao").setLevel(logging.ERROR)
    pool = Pool(load_corpus(release, tagset), chosen)
    full = train_size or len(pool.train)
    points = range(CURVE_POINTS, 0, -1) if learning_curve else [CURVE_POINTS]
    data = {size: pool.select(size) for size in (full * point // CURVE_POINTS for point in points)}
    first = Settings(
        recipe, seeds[0], full, checksum(release), tagset if chosen.tags else None, chosen.fine_tuning
    )
    runs = {
        settings: root if settings == first else RunFolder(output / SERIES / f"size-{size}-seed-{seed}")
        for seed in seeds
        for size in data
        for settings in [replace(first, seed=seed, train_size=size)]
    }
    waiting = {
        settings: folder for settings, folder in runs.items() if overwrite or not folder.is_done(settings)
    }
    if not waiting:
        raise InputError(
            f"{output}: this run has finished; choose another folder, or repeat it with --overwrite"
        )
    summary = None
    with ExitStack() as stack:
        if accelerator:
            from hvulao.training.devices import training_on

            stack.enter_context(training_on(accelerator))
            accelerator.wait_for_everyone()
        if leads:
            stack.enter_context(root.locked())
            if overwrite:
                root.clear()
        for settings, folder in waiting.items():
            if accelerator:
                accelerator.wait_for_everyone()
            if not leads:
                _fit(chosen, settings, data[settings.train_size], folder, accelerator)
                continue
            _run(chosen, settings, data[settings.train_size], folder, accelerator)
            summary = summarise([(s, f.scores()) for s, f in runs.items() if f.finished])
            if len(runs) > 1:
                write_summary(output, summary)
    return summary


def _recipe(name: str, changes: dict[str, Any]) -> Recipe:
    if name not in RECIPES:
        raise InputError(f"no recipe is called {name}; choose from {', '.join(RECIPES)}")
    recipe = RECIPES[name]
    if recipe.fine_tuning:
        return replace(recipe, fine_tuning=replace(recipe.fine_tuning, **changes))
    for option in changes:
        logger.warning("--%s does not apply to the %s recipe", option.replace("_", "-"), name)
    return recipe


def _accelerator(recipe: Recipe, device: str, precision: str) -> "Accelerator | None":
    if not recipe.fine_tuning:
        if int(os.environ.get("WORLD_SIZE", 1)) > 1:
            raise InputError("this recipe trains in one process; start it without torchrun")
        return None
    from hvulao.training.devices import choose, start_accelerator

    # So that a missing package is named before anything is written.
    recipe.function()
    return start_accelerator(*choose(device, precision))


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
    record = {
        "settings": asdict(settings),
        "sentences": {part: len(getattr(data, part)) for part in ("training", "validation", "test")},
        "versions": {"hvulao": VERSION, "python": platform.python_version()}
        | {p: version(p) for p in packages},
    }
    folder.write_record(**record)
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

        def write(stage: Path) -> None:
            trained.save(
                stage, recipe=settings.recipe, seed=settings.seed, data_checksum=settings.data_checksum
            )
            write_text(stage / "README.md", model_card(settings, record, scores))
            for name, text in predictions.items():
                write_text(stage / name, text)

        folder.finish(write, record, scores)
        logger.info("wrote %s", folder.path)
