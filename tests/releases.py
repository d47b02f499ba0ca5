"""Sound releases of any size, made of made-up Lao syllables, for tests and benchmarks to damage."""

import json
import random
from dataclasses import dataclass

from hvulao.corpus.tagset import TAGS

SYLLABLES = [
    lead + consonant + vowel + final
    for lead, vowel in [("", "າ"), ("", "ີ"), ("", "ູ່"), ("", "້ອ"), ("ເ", "ືອ"), ("ແ", ""), ("ໂ", "")]
    for consonant in "ກຂຄງຈສຊຍດຕຖທນບປຜພມລວ"
    for final in ["", "ນ", "ງ", "ກ", "ດ"]
]


@dataclass
class Split:
    raw: list
    segmented: list
    tagged: list


def split_of(*sentences):
    """From sentences written as `ຂ້ອຍ/PRS ຮັກ/V`."""
    tagged = [
        [dict(zip(("word", "label"), t.rsplit("/", 1), strict=True)) for t in s.split()] for s in sentences
    ]
    words = [[item["word"] for item in entry] for entry in tagged]
    return Split(list(map("".join, words)), list(map(" ".join, words)), tagged)


def sound_split(size, seed=0):
    rng = random.Random(seed)

    def token():
        return "".join(rng.choices(SYLLABLES, k=rng.randint(1, 2))) + "/" + rng.choice(TAGS)

    return split_of(*(" ".join(token() for _ in range(rng.randint(4, 14))) for _ in range(size)))


def write_split(folder, split, layers=("raw", "segmented", "tagged")):
    """Write the plain layout into `folder`, and return the release's root."""
    folder.mkdir(parents=True, exist_ok=True)
    contents = {
        "raw.txt": "".join(f"{line}\n" for line in split.raw),
        "segmented.txt": "".join(f"{line}\n" for line in split.segmented),
        "tagged.json": json.dumps(split.tagged, ensure_ascii=False, indent=4),
    }
    for name, content in contents.items():
        if name.split(".")[0] in layers:
            (folder / name).write_bytes(content.encode())
    return folder.parent
