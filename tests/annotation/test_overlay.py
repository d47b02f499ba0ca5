import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hvulao.annotation import prompt
from hvulao.annotation.overlay import fit, over_raw
from hvulao.corpus.loading import build_sentence
from hvulao.corpus.tagset import TAGS
from hvulao.errors import DataError
from hvulao.lao.normalisation import normalise, unspaced
from tests.annotation.team import LOVE, cut


def fitted(text, words):
    return fit(text, [(word, "N") for word in words.split("|")], TAGS).words(text)


@pytest.mark.parametrize(
    ("text", "reply", "words"),
    [
        ("ກິນຫມາກໄມ້", "ກິນ|ໝາກໄມ້", ["ກິນ", "ຫມາກໄມ້"]),
        ("ນໍ້າເຢັນ", "ນ້ຳ|ເຢັນ", ["ນໍ້າ", "ເຢັນ"]),
        ("ກຳ ລັງອ່ານ", "ກຳລັງ| |ອ່ານ\u200b", ["ກຳລັງ", "ອ່ານ"]),
        ("ໄປ Da Nang", "ໄປ|Da_Nang", ["ໄປ", "Da_Nang"]),
    ],
)
def test_the_characters_are_always_the_originals(text, reply, words):
    assert fitted(text, reply) == words


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("ຂ້ອຍ|ມັກ|ພາສາ|ລາວ|.", 'stop spelling the sentence at "ຮັກ'),
        ("ຂ້ອຍ|ຮັກ|ພາສາ|ລາວ", "stop spelling"),
        ("ຂ້ອຍ|ຮັກ|ພາສາ|ລາວ|.|.", "stop spelling"),
        ("ຂ|້ອຍ|ຮັກ|ພາສາ|ລາວ|.", "middle of a cluster"),
    ],
)
def test_a_rewritten_sentence_does_not_fit(reply, fault):
    with pytest.raises(DataError, match=fault):
        fitted(LOVE, reply)


@given(st.text("ກຫນໝເາຳໍ້ _a1.", min_size=1, max_size=12), st.data())
def test_no_reply_changes_a_character(text, data):
    text = " ".join(normalise(f"{text}ກ").split())
    reply = "".join(data.draw(st.sampled_from([c, c, c, f"|{c}", f"{c} "])) for c in text)
    try:
        words = fitted(text, reply)
    except DataError:
        words = fitted(text, text)
    assert all(word and " " not in word for word in words)
    assert normalise(unspaced("".join(words))) == normalise(unspaced(text))


def test_a_reply_may_be_wrapped_but_needs_known_tags():
    answer = json.dumps({"words": [["ຂ້ອຍ", "PRS"], ["ຮັກ", "V"]]})
    wrapped = f"<think>{{hm}}</think>```json\n{answer}\n```"
    assert prompt.read_reply(wrapped, "ຂ້ອຍຮັກ", TAGS) == cut("ຂ້ອຍ/PRS|ຮັກ/V")
    for reply in (answer.replace("PRS", "PRONOUN"), "", "{" * 5000 + "}", '{"words": [1]}', '{"words": []}'):
        with pytest.raises(DataError):
            prompt.read_reply(reply, "ຂ້ອຍຮັກ", TAGS)


def test_a_changed_prompt_needs_a_new_version():
    text = json.dumps(prompt.messages(LOVE, TAGS, [("reply", "fault")]))
    assert (prompt.PROMPT_VERSION, hashlib.sha256(text.encode()).hexdigest()[:12]) == (1, "cb2b6e836c3c")


def test_a_releases_words_are_laid_over_its_raw_line():
    raw = "ຂ້ອຍມັກ ພາສາລາວ"
    sentence = build_sentence(
        "1", ["ຂ້ອຍ", "ຮັກ", ",", "ພາສາ", "ລາວ", "."], raw, ["PRS", "V", "PUNCT", "N", "N", "PUNCT"]
    )
    assert over_raw(sentence, raw, TAGS) == cut("ຂ້ອຍ/PRS|ມັກ /V|ພາສາ/N|ລາວ/N")
