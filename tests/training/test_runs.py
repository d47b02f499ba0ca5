import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForTokenClassification, AutoTokenizer

import hvulao
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import open_release
from hvulao.errors import DataError, InputError
from hvulao.models.loading import load_tagger
from hvulao.training import loop
from hvulao.training.folders import RunFolder
from hvulao.training.recipes import RECIPES
from hvulao.training.runs import train
from hvulao.training.selection import Pool


@pytest.fixture(scope="module")
def quick(base, release):
    return ["train", release, "--base-model", base, "--learning-rate", 0.01, "--epochs", 4, "--device", "cpu"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory, base, release):
    folder = tmp_path_factory.mktemp("runs")
    for recipe, rate, epochs in (("paper", 0.01, 4), ("char", 0.0005, 2)):
        settings = {"base_model": str(base), "learning_rate": rate, "epochs": epochs, "device": "cpu"}
        train(open_release(release), folder / recipe, recipe, **settings)
    return folder


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


def test_the_paper_recipe_learns_all_that_its_pieces_allow(runs):
    segmenter = hvulao.load_segmenter(runs / "paper")
    assert segmenter.segment("ຂ້ອຍກຳລັງຮັກພາສາລາວບໍ່ໄປ") == ["ຂ້ອຍ", "ກຳລັງ", "ຮັກ", "ພາສາ", "ລາວ", "ບໍ່ໄປ"]
    assert read(runs / "paper/scores.json")["paper"]["word_set"]["f1"] > 0.9


def test_the_char_recipe_cuts_inside_a_piece(runs):
    assert hvulao.load_segmenter(runs / "char").segment("ພາສາບໍ່ໄປໜອງ") == ["ພາສາ", "ບໍ່", "ໄປ", "ໜອງ"]
    rivals = read(runs / "char/scores.json")["rivals"]
    assert rivals["network alone"]["word_set"]["f1"] > 0.98
    assert 0 < rivals["linear alone"]["lead"]["p_value"] <= 1


@pytest.mark.parametrize("recipe", ["paper", "char"])
def test_a_saved_segmenter_repeats_its_predictions_and_cuts_off_nothing(runs, release, recipe):
    segmenter = pickle.loads(pickle.dumps(hvulao.load_segmenter(runs / recipe)))
    lines = (release / "test/raw.txt").read_text(encoding="utf-8").splitlines()
    predictions = (runs / recipe / "predictions.txt").read_text(encoding="utf-8").splitlines()
    assert (
        segmenter.segment_many(lines)
        == list(map(segmenter.segment, lines))
        == list(map(str.split, predictions))
    )
    assert segmenter.segment("ຂ້ອຍຮັກພາສາ" * 80) == ["ຂ້ອຍ", "ຮັກ", "ພາສາ"] * 80
    assert segmenter.spans("  ຮັກ\u200bພາ\u200bສາ\t ລາວ") == [(2, 5), (6, 11), (13, 16)]
    assert segmenter.segment_many(["", " ", "\u200b", "\ud800"]) == [[], [], [], ["\ud800"]]


def test_the_saved_model_is_whole_for_plain_transformers(runs, base):
    model = AutoModelForTokenClassification.from_pretrained(runs / "paper")
    tokenizer = AutoTokenizer.from_pretrained(runs / "paper")
    best = model(**tokenizer("ຮັກພາສາ", return_tensors="pt")).logits.argmax(-1)[0].tolist()
    assert [model.config.id2label[label] for label in best] == ["O", "B-WORD", "B-WORD", "I-WORD", "O"]
    before = load_file(base / "model.safetensors")["embeddings.word_embeddings.weight"]
    after = model.get_input_embeddings().weight
    unseen, seen = tokenizer.convert_tokens_to_ids(["never", "ພາ"])
    assert (
        after.shape == before.shape
        and after[unseen].equal(before[unseen])
        and not after[seen].equal(before[seen])
    )


def test_a_run_records_how_it_was_made(runs):
    folder = runs / "paper"
    record = read(folder / "run.json")
    assert record["sentences"] == {"training": 85, "validation": 15, "test": 20}
    assert (record["settings"]["seed"], len(record["settings"]["data_checksum"])) == (42, 64)
    assert torch.__version__.startswith(record["versions"]["torch"]) and "CPU" in record["device"]
    assert "epoch 4 of 4: validation loss" in (folder / "log.txt").read_text(encoding="utf-8")
    assert "published XLM-R" in (folder / "README.md").read_text(encoding="utf-8")
    assert not (folder / "checkpoint.safetensors").exists()


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(
    cli, quick, runs, tmp_path, monkeypatch, flags
):
    step = loop.Learner.step

    def step_until_killed(self, batch, number):
        if number == 9:
            raise KeyboardInterrupt
        step(self, batch, number)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop.Learner, "step", step_until_killed)
        assert cli(*quick, "-o", tmp_path).status != 0
    refused = cli(*quick, "-o", tmp_path, "--seed", 1)
    assert refused.status == 2 and "an unfinished run with seed 42, not 1" in refused.err
    resumed = cli(*quick, "-o", tmp_path, *flags)
    assert resumed.status == 0 and "resuming at step 9 of 24" in resumed.err
    assert weights(tmp_path) == weights(runs / "paper")
    assert read(tmp_path / "scores.json") == read(runs / "paper/scores.json")


def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(base, release, tmp_path, monkeypatch):
    losses, seen = iter([3.0, 1.0, 2.0, 2.0]), []

    def validate(self, _):
        seen.append(self.network.transformer.classifier.weight.detach().clone())
        return {"loss": next(losses), "error": 0.0}

    monkeypatch.setattr(loop.Learner, "validate", validate)
    train(open_release(release), tmp_path, base_model=str(base), patience=2, device="cpu")
    kept = load_file(tmp_path / "model.safetensors")["classifier.weight"]
    assert [kept.equal(weight) for weight in seen] == [False, True, False, False]


def test_a_run_that_diverges_saves_no_model(base, release, tmp_path):
    with pytest.raises(DataError, match="lower --learning-rate"):
        train(open_release(release), tmp_path, base_model=base, learning_rate=1e20, device="cpu")
    assert not (tmp_path / "hvulao.json").exists()


def test_a_finished_run_is_replaced_only_on_request(cli, quick, release, runs, tmp_path):
    folder = shutil.copytree(runs / "paper", tmp_path / "run")
    (folder / "notes.txt").write_text("mine")
    for arguments in (quick, ["train", release, "--recipe", "pos"]):
        refused = cli(*arguments, "-o", folder)
        assert refused.status == 2 and "--overwrite" in refused.err
    assert cli(*quick, "-o", folder, "--overwrite", "--base-model", tmp_path / "typo").status == 2
    assert weights(folder) == weights(runs / "paper")
    assert cli("train", release, "--recipe", "pos", "-o", folder, "--overwrite").status == 0
    assert load_tagger(folder).tag(["ຂ້ອຍ", "ໄປ"]) == ["PRS", "V"]
    assert (folder / "notes.txt").read_text() == "mine" and not (folder / "tokenizer.json").exists()


def test_folders_that_are_not_ours_to_write_are_refused(cli, release, tmp_path):
    def refusal(folder):
        result = cli("train", release, "--recipe", "pos", "-o", folder, "--overwrite")
        assert result.status == 2
        return result.err

    assert "would replace the input" in refusal(release)
    (tmp_path / "thesis.txt").write_text("mine")
    assert "is not a run" in refusal(tmp_path)
    with RunFolder(tmp_path / "busy").locked():
        assert "another process is training here" in refusal(tmp_path / "busy")
    (tmp_path / "run.json").write_text('{"format_version": 2}')
    assert "upgrade hvulao" in refusal(tmp_path)


def test_seeds_give_a_mean_and_a_deviation_and_reuse_a_finished_run(cli, quick, runs, tmp_path):
    folder = shutil.copytree(runs / "paper", tmp_path / "run")
    result = cli(*quick, "-o", folder, "--seeds", "13,42", "--format", "json")
    assert "seed 13" in result.err and "seed 42" not in result.err
    other = folder / "series/size-100-seed-13"
    assert weights(other) != weights(folder)
    a, b = (read(run / "scores.json")["paper"]["word_set"]["f1"] for run in (folder, other))
    [row] = json.loads(result.out)["rows"]
    assert row["seeds"] == [42, 13] and row["f1"] == pytest.approx(
        {"mean": (a + b) / 2, "deviation": abs(a - b) / 2}
    )


def test_a_learning_curve_has_five_sizes_and_a_plot(cli, release, tmp_path):
    result = cli("train", release, "--recipe", "linear", "--learning-curve", "-o", tmp_path)
    assert [row["train_size"] for row in read(tmp_path / "summary.json")["rows"]] == [20, 40, 60, 80, 100]
    assert "for another test split" in result.out
    (tmp_path / "learning_curve.png").unlink()
    again = cli("train", release, "--recipe", "linear", "--learning-curve", "-o", tmp_path)
    assert again.out == result.out and "to train on" not in again.err
    assert (tmp_path / "learning_curve.png").read_bytes().startswith(b"\x89PNG")
    assert hvulao.load_segmenter(tmp_path).segment("ຂ້ອຍໄປໜອງ") == ["ຂ້ອຍ", "ໄປ", "ໜອງ"]


def test_single_files_with_their_own_tags(cli, tmp_path):
    columns = tmp_path / "train.txt"
    columns.write_text(
        "".join(f"ຂ້ອຍ\tpronoun\nໄປ\tverb\n{n}\tnumber\n\n" for n in range(20)), encoding="utf-8"
    )
    (tmp_path / "dev.txt").write_text("ໄປ\tverb\n99\tnumber\n", encoding="utf-8")
    arguments = ["train", "--recipe", "pos", "--tagged", columns, "-o"]
    assert "Scored on 3 held-out sentences" in cli(*arguments, tmp_path / "a").out
    assert (
        "Scored on 1 given sentences" in cli(*arguments, tmp_path / "b", "--test", tmp_path / "dev.txt").out
    )
    assert load_tagger(tmp_path / "b").tag(["ໄປ", "99"]) == ["verb", "number"]
    assert "--tagset" in cli(*arguments, tmp_path / "c", "--tagset", "N,V").err


def test_only_the_paper_recipe_trains_on_test_sentences(real_corpus):
    def overlaps(data):
        training, validation, test = (
            {"".join(s.tokens) for s in part} for part in vars(data).values() if part != "test"
        )
        return bool(training & test), bool(training & validation)

    paper, char = (Pool(real_corpus, RECIPES[name]) for name in ("paper", "char"))
    assert (overlaps(paper.select(10000)), overlaps(char.select(10000))) == ((True, True), (False, False))


def test_a_smaller_training_set_is_part_of_a_larger_one(release):
    pool = Pool(load_corpus(open_release(release)), RECIPES["paper"])
    small, large = ({s.id for s in [*data.training, *data.validation]} for data in map(pool.select, (20, 60)))
    assert len(small) == 20 and small < large
    with pytest.raises(InputError, match="lower --train-size"):
        pool.select(101)


def test_a_model_that_cannot_be_had_gives_one_line_and_no_folder(cli, quick, tmp_path):
    result = cli(*quick, "-o", tmp_path / "run", "--base-model", tmp_path / "nowhere")
    assert result.status == 2 and "--base-model a folder" in result.err.splitlines()[-1]
    assert not (tmp_path / "run").exists()


def test_a_users_files_in_the_way_are_set_aside(cli, quick, release, tmp_path):
    assert cli("train", release, "--recipe", "pos", "-o", tmp_path).status == 0
    (tmp_path / "linear").mkdir()
    for name in ("linear/notes.txt", "summary.md"):
        (tmp_path / name).write_text("mine")
    result = cli(
        *quick, "--recipe", "char", "--epochs", 1, "--precision", "fp32", "-o", tmp_path, "--overwrite"
    )
    assert "learning rate 0.01" in result.out and read(tmp_path / "run.json")["precision"] == "fp32"
    assert [path.read_text() for path in [*tmp_path.glob("linear.kept-*/*"), tmp_path / "summary.md"]] == [
        "mine"
    ] * 2
    assert len({(tmp_path / name).stat().st_mode for name in ("README.md", "head.safetensors")}) == 1


def test_a_test_file_keeps_the_releases_test_split_out_of_training_too(cli, tmp_path):
    for split, text in (("train", "ຂ້ອຍ ໄປ\nຂ້ອຍ ຮັກ\nພາສາ ລາວ\nບໍ່ ໄປ\n"), ("test", "ຂ້ອຍ ໄປ\n")):
        (tmp_path / "release" / split).mkdir(parents=True)
        (tmp_path / "release" / split / "segmented.txt").write_text(text, encoding="utf-8")
    (tmp_path / "dev.txt").write_text("ບໍ່ ໄປ\n", encoding="utf-8")
    cli(
        "train",
        tmp_path / "release",
        "--recipe",
        "linear",
        "--test",
        tmp_path / "dev.txt",
        "-o",
        tmp_path / "run",
    )
    assert read(tmp_path / "run/run.json")["sentences"] == {"training": 2, "validation": 0, "test": 1}


def test_a_test_file_with_no_usable_tags_is_refused(cli, release, tmp_path):
    (tmp_path / "odd.txt").write_text("ຂ້ອຍ\tZZ\nຮັກ\tYY\n", encoding="utf-8")
    result = cli("train", release, "--recipe", "pos", "--test", tmp_path / "odd.txt", "-o", tmp_path / "run")
    assert result.status == 1 and "odd.txt: no sentence can be scored" in result.err


def test_a_full_gpu_gives_one_line(cli, quick, tmp_path, monkeypatch):
    def step(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    monkeypatch.setattr(loop.Learner, "step", step)
    result = cli(*quick, "-o", tmp_path)
    assert result.status == 2 and "lower --batch-size" in result.err.splitlines()[-1]


@pytest.mark.parametrize("name", ["model.safetensors", "head.safetensors", "tokenizer.json", "config.json"])
def test_a_truncated_model_file_is_named_with_the_remedy(runs, tmp_path, name):
    folder = shutil.copytree(runs / "char", tmp_path / "run")
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(InputError, match="train it again"):
        hvulao.load_segmenter(folder)


def test_without_torch_the_extra_is_named(release, tmp_path):
    program = "import sys; sys.modules['torch'] = None; from hvulao.cli.main import train; train()"
    result = subprocess.run(
        [sys.executable, "-c", program, release, "-o", tmp_path / "run"], capture_output=True
    )
    assert result.returncode == 2 and result.stderr.count(b"\n") == 1 and b"[train]" in result.stderr
    assert not (tmp_path / "run").exists()


def test_two_processes_under_torchrun_make_one_run(quick, tmp_path):
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node",
        2,
        "--rdzv-backend",
        "c10d",
    ]
    # Batches of 12 leave one of a single sentence, which only one of the processes can have.
    program = [
        "--rdzv-endpoint",
        "127.0.0.1:0",
        "--local-addr",
        "127.0.0.1",
        "-m",
        "hvulao",
        *quick,
        "--batch-size",
        12,
    ]
    command = list(map(str, [*launcher, *program, "-o", tmp_path]))
    result = subprocess.run(
        command, capture_output=True, text=True, cwd=Path(hvulao.__file__).parents[1], timeout=300
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("paper recipe") == 1
    assert read(tmp_path / "run.json")["processes"] == 2
    assert read(tmp_path / "scores.json")["paper"]["word_set"]["f1"] > 0.9


def test_the_real_test_split_is_recognised_as_the_papers(cli, data, tmp_path):
    result = cli(
        "train",
        data / "release",
        "--recipe",
        "linear",
        "--train-size",
        200,
        "-o",
        tmp_path,
        "--format",
        "json",
    )
    summary = json.loads(result.out)
    assert summary["papers_test_split"] and [row["f1"] for row in summary["published"]] == [0.53]
