"""The screenshots of docs/annotating.md, from the package's sample, with scripted annotators.

python -m benchmarks.annotation_screenshots docs/images
"""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from hvulao.annotation import people, proposals, release_intake
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.locate import find_release
from hvulao.models.loading import load_segmenter
from hvulao.training.pos import train_pos
from tests.annotation.browsing import chromium, press, shown, wait_for_sentence
from tests.annotation.team import member, new_project, served


def shoot(page, target):
    Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("RGB").quantize(
        128, Image.Quantize.FASTOCTREE
    ).save(target, optimize=True)


def main(folder):
    sample = find_release("sample")
    train = load_corpus(sample).split("train")
    with tempfile.TemporaryDirectory() as scratch:
        project = new_project(Path(scratch), [train[10].text], double=1, propose=False)
        release_intake.add_reference(project, sample)
        segmenter, details = load_segmenter(), {"model": "the built-in segmenter"}
        proposals.pre_annotate(project, proposals.Proposer(segmenter, train_pos(train), segmenter, details))
        with served(project) as address, chromium() as browser:

            def enter(name, role=None):
                member(project, name, role)
                page = browser.new_context(viewport={"width": 960, "height": 500}).new_page()
                page.goto(people.link(address, people.invite(project, name)[1]))
                wait_for_sentence(page, 1)
                return page

            page = enter("annotator-1")
            assert shown(page).startswith("ຝົນຕົກ/N ແຮງ/ADV ,"), "the proposal changed; choose other keys"
            press(page, "ArrowRight", "ArrowRight", "Space", "v", "ArrowDown", "Space")
            press(page, "ArrowDown", "ArrowDown")
            expect(page.locator("#saved")).to_have_text("Saved")
            expect(page.locator("#precedents")).to_contain_text("ພວກເຮົາ")
            page.wait_for_timeout(500)
            shoot(page, folder / "annotate-review.png")
            for reader in (page, enter("annotator-2")):
                press(reader, "Enter")
                expect(reader.locator("#empty")).to_be_visible()
            page = enter("adjudicator-1", "adjudicator")
            press(page, "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Space", "ArrowUp")
            page.locator("#comment").fill("Noun and verb; the comma stands alone.")
            page.wait_for_timeout(500)
            shoot(page, folder / "annotate-adjudicate.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
