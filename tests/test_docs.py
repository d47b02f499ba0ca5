import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    text = re.sub(r"<!-- not run:[^\n]*-->\n+```\w+\n.*?\n```", "", page.read_text(), flags=re.S)
    return re.findall(r"^```(sh|python)\n(.*?)^```", text, re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    """In the page's order, with its Python examples sharing one process as they would in a session."""
    script = ["import subprocess"]
    for language, code in examples(page):
        shell = f"subprocess.run(['bash', '-eo', 'pipefail', '-c', {code!r}], check=True)"
        script.append(code if language == "python" else shell)
    (tmp_path / "page.py").write_text("\n".join(script))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "HVULAO_DATA": "sample", "HF_HUB_OFFLINE": "1"}
    result = subprocess.run(
        [sys.executable, "page.py"], cwd=tmp_path, env=environment, capture_output=True, text=True, input=""
    )
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            }


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_reference_of_rules_is_current():
    generator = runpy.run_path(str(ROOT / "docs/generate_rules.py"))
    assert generator["PAGE"].read_text() == generator["reference"](), "run `make rules`"
