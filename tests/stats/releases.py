"""A release small enough to count by eye."""

import json

TRAIN = ["ຂ້ອຍ ຮັກ ພາສາ ລາວ", "ຂ້ອຍ ກິນ ເຂົ້າ", "ຂ້ອຍ ກິນ ເຂົ້າ", "ຂ້ອຍ ຮັກ ພາສາລາວ"]
# The first line's last word has a zero-width space, and the tagged layer holds both lines in one entry.
TEST = ["ເຈົ້າ ຮັກ ເຈົ້າ ຫຼາຍ ບໍ\u200b", "ຂ້ອຍ ກິນ ເຂົ້າ"]
TEST_TAGGED = ["ເຈົ້າ/PRS ຮັກ/V ເຈົ້າ/PRS ຫຼາຍ/ADV ບໍ/NTR ຂ້ອຍ/PRS ກິນ/V ເຂົ້າ/N"]


def write_split(folder, segmented, tagged=()):
    folder.mkdir(parents=True)
    (folder / "segmented.txt").write_text("\n".join(segmented) + "\n", encoding="utf-8")
    (folder / "raw.txt").write_text("\n".join(segmented).replace(" ", "") + "\n", encoding="utf-8")
    entries = [[dict(zip(("word", "label"), t.split("/"), strict=True)) for t in e.split()] for e in tagged]
    if entries:
        (folder / "tagged.json").write_text(json.dumps(entries), encoding="utf-8")
    return folder


def write_release(folder):
    write_split(folder / "train", TRAIN)
    write_split(folder / "test", TEST, TEST_TAGGED)
    return folder
