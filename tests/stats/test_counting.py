import pytest

from hvulao.stats.summary import summarise
from tests.stats.releases import TRAIN, write_split


def differences(statistics, split):
    return {row["figure"]: row["difference"] for row in statistics["paper"] if row["split"] == split}


def test_the_repaired_sentences_are_counted(stats_json, release):
    statistics = stats_json(release, "--top", 2)
    train, test = statistics["splits"].values()
    assert (train["sentences"], train["tokens"], train["types"], train["hapaxes"]) == (4, 13, 7, 3)
    assert (train["mean_sentence_length"], train["mean_token_length"]) == (13 / 4, 52 / 13)
    assert train["frequent_words"] == {"ຂ້ອຍ": 4, "ຮັກ": 2}
    assert train["duplicates"] == {"same_tokens": 1, "same_text": 2}
    assert (test["tagged_sentences"], test["tags"]) == (2, {"PRS": 3, "V": 2, "ADV": 1, "NTR": 1, "N": 1})
    assert test["against_train"] == {
        "coverage": 4 / 7,
        "unseen_types": 3,
        "unseen_type_share": 3 / 7,
        "unseen_tokens": 4,
        "unseen_token_share": 4 / 8,
        "sentences_in_train": 1,
    }
    assert statistics["coverage"] == 4 / 7
    assert (train["repaired_sentences"], test["repaired_sentences"]) == (0, 2)


def test_as_published_leaves_each_layer_as_it_stands(stats_json, release):
    statistics = stats_json(release, "--as-published")
    layers = statistics["layers"]["test"]
    assert [layers[name]["sentences"] for name in ("raw", "segmented", "tagged")] == [2, 2, 1]
    assert layers["segmented"]["mean_token_length"] == layers["tagged"]["mean_token_length"] + 1 / 8
    assert "ບໍ\u200b" in statistics["splits"]["test"]["frequent_words"]
    assert "repairs" not in statistics["splits"]["test"]


@pytest.mark.parametrize("mode", [[], ["--as-published"]])
def test_one_split_has_no_coverage(stats_json, release, mode):
    statistics = stats_json("--tagged", release / "test" / "tagged.json", *mode)
    assert statistics["coverage"] is None
    assert (statistics["splits"]["test"]["sentences"], statistics["splits"]["test"]["tokens"]) == (1, 8)


@pytest.mark.parametrize("mode", [[], ["--as-published"]])
def test_raw_lines_alone_are_refused(cli, release, mode):
    result = cli("stats", "--raw", release / "test" / "raw.txt", *mode)
    assert (result.status > 0, result.out) == (True, "")
    assert "segmented" in result.err


def test_a_difference_is_ours_less_the_papers_at_its_precision(stats_json, release):
    found = differences(stats_json(release, "--compare-paper"), "test")
    assert (found["tokens"], found["mean_sentence_length"], found["coverage"]) == (-15_722, -11.73, -0.23)


def test_the_paper_has_nothing_to_say_of_other_splits(cli, tmp_path):
    result = cli("stats", write_split(tmp_path / "news", TRAIN), "--compare-paper")
    assert result.status == 2
    assert "train and test, not for news" in result.err


def test_the_real_release_against_the_paper(stats_json, data, real_corpus):
    statistics = stats_json(data / "release", "--compare-paper")
    train = differences(statistics, "train")
    assert (train["sentences"], train["tokens"], train["mean_token_length"]) == (0, 0, 0)
    assert differences(statistics, "test")["tokens"] == -4
    assert statistics["layers"]["test"]["tagged"]["tokens"] == 15_730
    for name, sentences in real_corpus.splits.items():
        split = statistics["splits"][name]
        assert summarise(sentences).items() <= split.items()
        assert split["duplicates"]["same_text"] == sum("duplicate" in s.flags for s in sentences)
    assert statistics["splits"]["test"]["against_train"]["sentences_in_train"] == 4


def test_a_cut_tagged_file_is_named_and_refused_only_where_it_sets_the_words(cli, release):
    tagged = release / "test" / "tagged.json"
    tagged.write_bytes(tagged.read_bytes()[:-20])
    beside_segmented = cli("stats", release, "--as-published")
    assert beside_segmented.status == 0
    assert "test/tagged.json:1: " in beside_segmented.err
    assert cli("stats", "--tagged", tagged, "--as-published")[:2] == (1, "")
