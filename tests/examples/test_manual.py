"""The `pycon` blocks of each page are one Python session, which must print what the page shows."""

import doctest
import re
from pathlib import Path

import pytest
import spacy

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in PAGES if "```pycon" in page.read_text("utf-8")]
STOCK = "en_core_web_sm"


def run_session(page):
    # Everything else becomes blank lines, so that a failure names the page's own line.
    parts = re.split(r"(?ms)^```pycon$(.*?)^```$", page.read_text("utf-8"))
    session = "".join(it if at % 2 else "\n" * it.count("\n") for at, it in enumerate(parts))
    if STOCK in session:
        pytest.importorskip(STOCK)
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.DocTestRunner(verbose=False, optionflags=flags).run(test)
    assert result.attempted and not result.failed


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    run_session(page)


@pytest.mark.parametrize("page", [it for it in PAGES if it.parent == ROOT], ids=lambda it: it.name)
def test_page_beside_a_stock_pipeline(page, monkeypatch):
    stock, blank = pytest.importorskip(STOCK), spacy.blank
    monkeypatch.setattr(spacy, "blank", lambda name: stock.load() if name == "en" else blank(name))
    run_session(page)
