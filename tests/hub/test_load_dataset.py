import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import datasets
import pytest

import hvulao
from hvulao.corpus.tagset import TAGS
from hvulao.hub import loading


def named_tags(split):
    names = split.features["pos_tags"].feature
    return [tags and names.int2str(tags) for tags in split.to_dict()["pos_tags"]]


@pytest.fixture
def builds(monkeypatch):
    """The folders that had to be built."""
    built, export = [], loading.export
    monkeypatch.setattr(loading, "export", lambda *a, **k: built.append(a[1]) or export(*a, **k))
    return built


def test_a_row(release):
    dataset = hvulao.load_dataset("hvulao", data_dir=release)
    assert isinstance(dataset, datasets.DatasetDict)
    assert dataset["test"].column_names == list(hvulao.Sentence.model_fields)
    assert dataset["test"][1] == {
        "id": "test-0002",
        "raw": "ແມວນອນຢູ່ເຮືອນ",
        "tokens": ["ແມວ", "ນອນ", "ຢູ່", "ເຮືອນ"],
        "text": "ແມວນອນຢູ່ເຮືອນ",
        "spans": [[0, 3], [3, 6], [6, 9], [9, 14]],
        "pos_tags": [0, 1, 4, 0],
        "repairs": [],
        "flags": [],
    }
    assert dataset["test"].features["pos_tags"].feature.names == list(TAGS)


def test_split_and_streaming_are_as_in_datasets(release, monkeypatch):
    monkeypatch.setenv("HVULAO_DATA", str(release))
    assert list(hvulao.load_dataset("hvulao", split="train[:1]+test[-1:]")["id"]) == [
        "train-0001",
        "test-0002",
    ]
    stream = hvulao.load_dataset("hvulao", split="test", streaming=True)
    assert isinstance(stream, datasets.IterableDataset)
    assert list(stream) == list(hvulao.load_dataset(split="test"))


def test_one_line_says_why_tags_are_null_even_from_the_cache(release, caplog):
    for _ in range(2):
        caplog.clear()
        hvulao.load_dataset(release)
        assert caplog.messages == ["train: pos_tags are null, because the release has no tagged.json"]


def test_the_cache_follows_content_and_not_place_or_time(release, write_split, builds, tmp_path):
    hvulao.load_dataset(release)
    hvulao.load_dataset(shutil.copytree(release, tmp_path / "ສຳເນົາ ໃໝ່", copy_function=shutil.copy))
    assert len(builds) == 1
    write_split("test", ["ໝາ/N ແລ່ນ/V"])
    assert hvulao.load_dataset(release)["test"][0]["tokens"] == ["ໝາ", "ແລ່ນ"]


@pytest.mark.parametrize(("name", "value"), [("VERSION", "99"), ("_source_hash", lambda: "edited")])
def test_other_code_rebuilds_the_cache(release, builds, monkeypatch, name, value):
    hvulao.load_dataset(release)
    monkeypatch.setattr(loading, name, value)
    hvulao.load_dataset(release)
    assert len(set(builds)) == 2


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"PAR1")])
def test_a_damaged_cache_is_rebuilt(release, builds, damage):
    hvulao.load_dataset(release, streaming=True)
    damage(next(builds[0].rglob("test*.parquet")))
    assert hvulao.load_dataset(release).num_rows == {"train": 3, "test": 2}


def test_callers_at_the_same_moment_build_once(release, builds):
    with ThreadPoolExecutor(4) as pool:
        streams = pool.map(lambda _: hvulao.load_dataset(release, split="test", streaming=True), range(4))
        assert [len(list(stream)) for stream in streams] == [2] * 4
    assert len(builds) == 1


def test_another_tagset(write_split):
    release = write_split("test", ["ແມວ/NOUN ນອນ/VERB"])
    assert named_tags(hvulao.load_dataset(release)["test"]) == [None]
    assert named_tags(hvulao.load_dataset(release, tagset=["VERB", "NOUN"])["test"]) == [["NOUN", "VERB"]]


def test_offline_it_names_the_remedy_and_does_not_give_the_sample(monkeypatch):
    monkeypatch.setattr("hvulao.corpus.download.RETRY_PAUSES", ())
    with pytest.raises(hvulao.InputError, match=r"127\.0\.0\.1.*HVULAO_DATA"):
        hvulao.load_dataset("hvulao")
    assert set(hvulao.load_dataset("sample")) == {"train", "test"}


def test_wrong_calls(release):
    with pytest.raises(hvulao.InputError, match="give one of them"):
        hvulao.load_dataset("sample", data_dir=release)
    with pytest.raises(hvulao.InputError, match="HVULAO_CACHE"):
        hvulao.load_dataset(release, cache_dir=release / "test/raw.txt")
    with pytest.raises(hvulao.InputError, match=r"a path with \[1\] in it; set HVULAO_CACHE"):
        hvulao.load_dataset(release, cache_dir="copy [1]")


def test_a_badly_damaged_train_json_loses_only_the_damaged_tags(write_split):
    rng = random.Random(7)
    words = [c + v + f for c in "ກຂຄງຈສດຕທນບປຜພມລວຫ" for v in "າິີຸູ" for f in "ກງດນມ"]
    gold = [[(rng.choice(words), rng.choice(TAGS)) for _ in range(rng.randint(5, 12))] for _ in range(300)]
    release = write_split("train", [" ".join(map("/".join, sentence)) for sentence in gold])
    entries = json.loads((release / "train/tagged.json").read_text("utf-8"))
    entries[10][0]["label"] = "NOUN"
    del entries[20][1]["label"]
    entries[30][2] = "stray"
    entries[40][0]["word"] = 7
    entries[50] = None
    entries[60][1]["word"] += "\u200b"
    # From the end, so that each index is still the sentence's own.
    entries.insert(280, [{"word": "extra", "label": "N"}])
    entries[250:251] = [entries[250][:3], entries[250][3:]]
    entries[200:203] = [entries[200] + entries[201] + entries[202]]
    entries[150:152] = [entries[150] + entries[151]]
    del entries[100:110]
    entries.append(entries.pop(70))
    (release / "train/tagged.json").write_text(json.dumps(entries), "utf-8")

    train = hvulao.load_dataset(release, split="train")
    lost = {10, 20, 30, 40, 50, *range(100, 110)}
    assert list(train["tokens"]) == [[word for word, _ in sentence] for sentence in gold]
    assert named_tags(train) == [None if n in lost else [tag for _, tag in s] for n, s in enumerate(gold)]


def test_a_train_json_that_is_cut_short_does_not_stop_loading(write_split):
    release = write_split("train", ["ແມວ/N ນອນ/V", "ໝາ/N ແລ່ນ/V ໄວ/ADV"])
    file = release / "train/tagged.json"
    file.write_bytes(file.read_bytes().rpartition(b"ADV")[0])
    assert named_tags(hvulao.load_dataset(release, split="train")) == [["N", "V"], None]


def test_the_real_release(data):
    dataset = hvulao.load_dataset("hvulao", data_dir=data / "release")
    assert dataset.num_rows == {"train": 10_000, "test": 1_000}
    test = dataset["test"].to_dict()
    assert [len(tags) for tags in test["pos_tags"]] == [len(tokens) for tokens in test["tokens"]]
