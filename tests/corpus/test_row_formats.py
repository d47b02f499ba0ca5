import conllu

from hvulao.corpus.loading import build_sentence
from hvulao.corpus.row_formats import ROW_FORMATS, columns_block, conllu_block

SENTENCE = build_sentence(
    "test-0001", ["ໄປ", "A_B", "."], "ໄປ A B.", ["V", "N", "PUNCT"], flags=["duplicate"]
)


def test_plain_words_and_tags():
    assert columns_block(["ແມວ", "ນອນ"], ["N", "V"]) == "ແມວ\tN\nນອນ\tV\n\n"
    assert conllu_block(["ແມວ"], ["N"]) == "1\tແມວ\t_\t_\tN\t_\t_\t_\t_\t_\n\n"


def test_conllu_keeps_the_spacing_and_the_rows_other_columns():
    [sentence] = conllu.parse(ROW_FORMATS["conllu"].write(SENTENCE))
    assert sentence.metadata == {"sent_id": "test-0001", "text": "ໄປ A B.", "flags": "duplicate"}
    assert [(token["form"], token["xpos"], token["misc"]) for token in sentence] == [
        ("ໄປ", "V", None),
        ("A_B", "N", {"SpaceAfter": "No"}),
        (".", "PUNCT", None),
    ]


def test_words_that_look_like_conllu_syntax_stay_words():
    [sentence] = conllu.parse(conllu_block(["#", "_", "1-2"]))
    assert [(token["form"], token["xpos"]) for token in sentence] == [("#", None), ("_", None), ("1-2", None)]


def test_bio_labels_each_character_of_the_text():
    assert [line.split() for line in ROW_FORMATS["bio"].write(SENTENCE).splitlines()] == [
        ["ໄ", "B-WORD", "B-V"],
        ["ປ", "I-WORD", "I-V"],
        ["<space>", "O", "O"],
        ["A", "B-WORD", "B-N"],
        ["<space>", "I-WORD", "I-N"],
        ["B", "I-WORD", "I-N"],
        [".", "B-WORD", "B-PUNCT"],
        [],
    ]


def test_bio_without_tags_keeps_three_columns():
    assert ROW_FORMATS["bio"].write(build_sentence("a", ["ໄປ"])) == "ໄ\tB-WORD\t_\nປ\tI-WORD\t_\n\n"
