import json
import shutil

import pytest
from playwright.sync_api import expect

from hvulao.annotation import people
from hvulao.annotation.project import Project
from hvulao.validators.validation import validate
from tests.annotation.browsing import chromium, press, shown, wait_for_sentence
from tests.annotation.team import column, cut, member, new_project, served

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")

# The rules of the script decide these proposals, whatever the weights are.
PEOPLE, PRICE = "ຂ້ອຍ, ເຈົ້າ, ລາວ", "ປຶ້ມ 25 ກີບ"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Open a link in a browser profile of its own. Any error of a script fails the test."""
    errors = []

    def open_link(link):
        page = browser.new_context().new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        return page

    yield open_link
    for context in browser.contexts:
        context.close()
    assert errors == []


def link(project, address):
    member(project)
    return people.link(address, people.invite(project, "annotator-1")[1])


def test_from_raw_text_through_two_annotators_and_an_adjudication_to_a_release(cli, tmp_path, visit):
    folder, out = tmp_path / "project", tmp_path / "release"
    (tmp_path / "raw.txt").write_text(f"{PEOPLE}\n{PRICE}\n{PEOPLE}\n", encoding="utf-8")
    cli("annotate", "init", folder, "--raw", tmp_path / "raw.txt", "--double", "1", "--min-letters", "4")
    cli("annotate", "pre-annotate", folder)

    with Project(folder) as project, served(project):
        for name, unit in (("annotator-1", "n"), ("annotator-2", "l")):
            member(project, name)
            page = visit(cli("annotate", "invite", folder, name).out.strip())
            wait_for_sentence(page, 1)
            press(page, *"susus", "Enter")
            wait_for_sentence(page, 2)
            press(page, "n", "m", unit, "Enter")
            expect(page.get_by_text("Your queue is empty")).to_be_visible()

        page = visit(cli("annotate", "invite", folder, "adjudicator-1", "--role", "adjudicator").out.strip())
        wait_for_sentence(page, 2)
        expect(page.locator("#readings .retagged")).to_have_text(["CLF N", "N CLF"])
        press(page, "2", "/")
        page.keyboard.type("a unit after a number")
        press(page, "Enter")
        expect(page.get_by_text("Nothing is in dispute")).to_be_visible()

    assert cli("annotate", "export", folder, "-o", out).status == 0
    assert cli("validate", out).status == 0
    assert validate(out).findings == []
    entries = json.loads((out / "train" / "tagged.json").read_text("utf-8"))
    assert [[token["label"] for token in entry] for entry in entries] == [
        ["PRS", "PUNCT", "PRS", "PUNCT", "PRS"],
        ["N", "NUM", "CLF"],
    ]
    assert "ປຶ້ມ/N 25/NUM ກີບ/CLF\ta unit after a number" in (out / "decisions.tsv").read_text("utf-8")


def test_editing_by_key_and_by_mouse(tmp_path, visit):
    project = new_project(tmp_path, [PEOPLE, f"{PEOPLE} 2"])
    with served(project) as address:
        page = visit(link(project, address))
        wait_for_sentence(page, 1)
        press(page, "ArrowDown", "Space")
        assert shown(page) == "ຂ້ອຍ, ເຈົ້າ , ລາວ"
        expect(page.locator("#editor .joined")).to_have_count(1)
        expect(page.locator("#warnings .warning")).to_contain_text("punctuation")
        press(page, "End", "Space", "Backspace", "Shift+Backspace")
        expect(page.locator("#changes")).to_have_text("1 split, 1 join")
        page.locator("#editor .cluster").last.click(position={"x": 1, "y": 20})
        assert shown(page) == "ຂ້ອຍ, ເຈົ້າ , ລາວ"

        # The key in N's place under a Lao layout.
        page.locator("#editor .tag").first.click()
        page.locator("#editor").dispatch_event("keydown", {"key": "ື", "code": "KeyN"})
        expect(page.locator("#saved")).to_have_text("Saved")
        assert column(project, "SELECT labelling FROM reviews") == [
            cut("ຂ້ອຍ, /N|ເຈົ້າ|, |ລາວ").model_dump_json()
        ]
        page.reload()
        wait_for_sentence(page, 1)
        press(page, "Enter")
        expect(page.locator("#message")).to_contain_text("no tag")
        press(page, "Enter")

        wait_for_sentence(page, 2)
        press(page, "ArrowDown", "ArrowDown")
        expect(page.locator("#precedents tr").first).to_contain_text("ເຈົ້າ 1×")
        press(page, "PageUp")
        wait_for_sentence(page, "1 (accepted earlier)")
        press(page, "0", "/")
        wait_for_sentence(page, "1 (reopened")
        page.keyboard.type("not a sentence")
        press(page, "Enter")
        wait_for_sentence(page, 2)
    assert column(project, "SELECT state || comment FROM reviews ORDER BY id") == [
        "flaggednot a sentence",
        "draft",
    ]


def test_two_tabs_never_overwrite_each_other_silently(tmp_path, visit):
    project = new_project(tmp_path, [PEOPLE])
    with served(project) as address:
        own = link(project, address)
        first, second = visit(own), visit(own)
        for page in (first, second):
            wait_for_sentence(page, 1)
        press(first, "v")
        expect(first.locator("#saved")).to_have_text("Saved")
        press(second, "n")
        expect(second.locator("#conflict")).to_contain_text("changed in another tab")
        expect(second.locator("#saved")).to_have_text("Not saved")
        press(second, "Space", "Enter")
        expect(second.locator("#conflict")).to_be_visible()
        press(second, "Tab", "Tab", "Enter")
        expect(second.locator("#saved")).to_have_text("Saved")

        press(first, "v")
        first.get_by_text("Drop my change").click()
        expect(first.locator("#editor .tag").first).to_have_text("N")


def test_a_comment_is_saved_as_it_is_typed(tmp_path, visit):
    project = new_project(tmp_path, [PEOPLE])
    with served(project) as address:
        page = visit(link(project, address))
        wait_for_sentence(page, 1)
        press(page, "/")
        page.keyboard.type("half a thought ")
        expect(page.locator("#saved")).to_have_text("Saved")
        page.reload()
        expect(page.locator("#comment")).to_have_value("half a thought")


def test_the_page_says_saved_only_once_the_server_has_it(tmp_path, visit):
    project = new_project(tmp_path, [PEOPLE])
    with served(project) as address:
        page = visit(link(project, address))
        wait_for_sentence(page, 1)
    press(page, "v")
    expect(page.locator("#saved")).to_have_text("Not saved: trying again…")
    with served(project, int(address.rpartition(":")[2])):
        expect(page.locator("#saved")).to_have_text("Saved")
    assert '"V"' in column(project, "SELECT labelling FROM reviews")[0]


def test_html_and_emoji_stay_text(tmp_path, visit):
    text = "😀<img src=x onerror=alert(1)><b>ຂ້ອຍຮັກພາສາລາວ</b>"
    project = new_project(tmp_path, [text])
    with served(project) as address:
        page = visit(people.link(address, people.invite(project, "<i>one</i>", "adjudicator")[1]))
        wait_for_sentence(page, 1)
        assert shown(page).replace(" ", "") == text.replace(" ", "")
        page.locator("#comment").fill("<u>why</u>")
        press(page, "Enter")
        expect(page.locator("#disputes")).to_have_text("(1)")
        page.locator("#mode-disputes").click()
        expect(page.locator("#readings")).to_contain_text("Flagged: <u>why</u>")
        assert page.locator("img, b, i, u").count() == 0
