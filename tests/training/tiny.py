"""A tiny XLM-R with random weights, and a toy language for it to learn."""

import json
import random

import torch
from tokenizers import Tokenizer, normalizers
from transformers import PreTrainedTokenizerFast, XLMRobertaConfig, XLMRobertaModel, XLMRobertaTokenizer

from hvulao.models.neural_files import quietly

TAGGED = {"ຂ້ອຍ": "PRS", "ຮັກ": "V", "ພາສາ": "N", "ລາວ": "N", "ກຳລັງ": "PRA", "ໄປ": "V", "ໜອງ": "N", "ບໍ່": "NEG"}
# ພາສາ and ກຳລັງ take two pieces each, and the piece ບໍ່ໄປ hides a boundary. Pieces are spelt in NFKC.
PIECES = ["ຂ້ອຍ", "ຮັກ", "ພາ", "ສາ", "ລາວ", "ກໍາ", "ລັງ", "ໄປ", "ຫ", "ນອງ", "ບໍ່", "ບໍ່ໄປ", "▁ຮັກ", "..", "never"]


def tokenizer():
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    letters = sorted({*"▁.", *"".join(PIECES)} - set(PIECES))
    vocabulary = [(p, 0.0) for p in specials] + [(p, -2.0) for p in PIECES] + [(c, -9.0) for c in letters]
    backend = Tokenizer.from_str(XLMRobertaTokenizer(vocab=vocabulary).backend_tokenizer.to_str())
    # Like XLM-R's own normaliser, this expands ຳ, ໜ, ໝ and ….
    backend.normalizer = normalizers.NFKC()
    names = dict(
        zip(["cls_token", "pad_token", "sep_token", "unk_token", "mask_token"], specials, strict=True)
    )
    return PreTrainedTokenizerFast(tokenizer_object=backend, **names)


def write_base_model(folder):
    pieces = tokenizer()
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    with quietly():
        config = XLMRobertaConfig(vocab_size=len(pieces), max_position_embeddings=130, **sizes)
        XLMRobertaModel(config).save_pretrained(folder)
        pieces.save_pretrained(folder)
    return folder


def write_release(folder):
    generator = random.Random(0)
    for split, size in (("train", 100), ("test", 20)):
        sentences = [generator.choices(list(TAGGED), k=generator.randint(4, 8)) for _ in range(size)]
        (folder / split).mkdir(parents=True)
        layers = {
            "raw.txt": "".join("".join(words) + "\n" for words in sentences),
            "segmented.txt": "".join(" ".join(words) + "\n" for words in sentences),
            "tagged.json": json.dumps(
                [[{"word": w, "label": TAGGED[w]} for w in words] for words in sentences]
            ),
        }
        for name, text in layers.items():
            (folder / split / name).write_text(text, encoding="utf-8")
    return folder
