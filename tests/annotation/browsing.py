"""Real Chromium on the review page."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shown(page):
    """The editor's words, with their tags."""
    boxes = page.locator("#editor .word").evaluate_all(
        "boxes => boxes.map(box => [box.firstChild.textContent, box.lastChild.lastChild.textContent])"
    )
    return " ".join(word if tag == "–" else f"{word}/{tag}" for word, tag in boxes)


def wait_for_sentence(page, number):
    expect(page.locator("#heading")).to_contain_text(f"Sentence {number}")
    expect(page.locator("#work")).to_be_visible()
