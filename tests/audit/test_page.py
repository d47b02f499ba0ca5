import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.audit.corpora import write

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[*FLAGS.split(), "--disable-sync"]
        )
        yield browser
        browser.close()


@pytest.fixture
def audited(browser, cli, tmp_path):
    """Audit `tmp_path` and open its page, which may load nothing else and raise no error."""
    page, trouble, file = browser.new_page(), [], tmp_path / "audit.html"
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def open_page():
        assert cli("audit", tmp_path, "--html", file).status == 0
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert trouble == []


def test_a_linguist_goes_from_the_summary_to_findings_strings_and_differences(audited, tmp_path):
    write(tmp_path / "train" / "segmented.txt", "ພວກເຮົາ ໄປ", "ພວກເຮົາ ມາ", "ໃຫ້ ພວກ ເຮົາ", "ເຮ\u0eb1\u0eb1ດ ນ້ຳ")
    write(tmp_path / "test" / "segmented.txt", "ລາວ ກິນ ເຂົ້າ ແລ້ວ", "ດີ ແທ້ໆ")
    write(tmp_path / "test" / "raw.txt", "ລາວກີນເຂົ້າແລ້ວ", "ດີ\u200bແທ້ໆ")
    page = audited()

    page.get_by_role("button", name="doubled-mark").click()
    expect(page.locator("article mark")).to_have_text(["ເຮ\u0eb1\u0eb1ດ"])
    expect(page.locator("article del .letter")).to_have_text(["◌\u0eb1"])
    page.select_option("#rule", "")
    page.select_option("#split", "test")
    expect(page.locator("article mark")).to_have_text(["ແທ້ໆ"])
    page.select_option("#split", "")
    page.fill("#search", "ນ\u0ecd\u0ec9າ")
    expect(page.locator("#shown")).to_have_text("1 of 3")

    page.fill("#search", "")
    page.get_by_role("button", name="Inconsistent strings").click()
    expect(page.locator(".analysis")).to_have_text(["ພວກເຮົາ × 2", "ພວກ ເຮົາ × 1"])
    page.click("summary")
    expect(page.locator("details .label")).to_have_text(["train-0001", "train-0002", "train-0003"])

    page.get_by_role("button", name="Validation").click()
    expect(page.locator("del, ins")).to_have_text(["◌\u0eb4", "◌\u0eb5"])
    expect(page.locator(".invisible")).to_have_text(["U+200B"])


def test_markup_in_the_corpus_stays_text(audited, tmp_path):
    line = "</script><script>document.title='x'</script> <!-- <b>ດີ</b> \u202e ເເລະ"
    write(tmp_path / "<i>" / "segmented.txt", line)
    page = audited()
    page.get_by_role("button", name="double-e").click()
    expect(page.locator(".sentence")).to_have_text(line.replace("\u202e", "U+202E"))
    assert page.title().startswith("Audit of") and page.locator("i, article b").count() == 0


def test_ten_thousand_findings_are_drawn_a_part_at_a_time(audited, tmp_path):
    write(tmp_path / "train" / "segmented.txt", *(f"{number} ດີໆ ແທ້ໆ ໄວໆ ອື່ນໆ" for number in range(2500)))
    page = audited()
    page.get_by_role("button", name="Fix first").click()
    expect(page.locator("#shown")).to_have_text("10,000 of 10,000")
    expect(page.locator("article")).to_have_count(50)
    page.click(".more")
    expect(page.locator("article")).to_have_count(100)
    page.fill("#search", "train-2500")
    expect(page.locator("article")).to_have_count(4)
