import re
import shutil
import signal
import subprocess
import sys
import threading
from http.client import HTTPConnection

import pytest
import spacy
from spacy.language import Language

import spacy_perin
from spacy_perin import Graph, Node, PipelineError
from spacy_perin.display import make_server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@Language.component("one_amr_node")
def one_amr_node(doc):
    doc._.graph = Graph("1", doc.text, "amr", 2, [Node(0, doc.text)], [], [0])
    return doc


@pytest.fixture(scope="module")
def server():
    second = spacy.blank("en")
    second.add_pipe("one_amr_node")
    with make_server(spacy_perin.load(), second, port=0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def get(port, path):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/", 200, "_want_v_1"),
        ("/?text=+", 200, "<form>"),
        ("/?text=%00%FF%F0%9F%A6%89", 200, "🦉"),
        ("/?framework=%3Cb%3E", 400, "no parser for &#x27;&lt;b&gt;"),
        ("/?text=" + "a" * 2001, 400, "over 2,000 characters"),
        ("/other", 404, "Not Found"),
    ],
    ids=lambda it: str(it)[:20],
)
def test_requests(server, path, status, words):
    assert server.server_address[0] == "127.0.0.1"
    answer = get(server.server_port, path)
    assert answer[0] == status and words in answer[1]


def test_a_pipeline_without_a_parser_is_refused():
    with pytest.raises(PipelineError, match="no `semantic_graph`"):
        make_server(spacy.blank("en"), port=0)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_on_loopback_until_ctrl_c():
    # A shell's background jobs inherit a SIGINT that is ignored.
    code = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); import spacy_perin.cli"
    command = [sys.executable, "-c", f"{code}; spacy_perin.cli.main()", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:(\d+)/", it) for it in process.stderr)
            assert "_bike_n_1" in get(int(next(filter(None, addresses))[1]), "/")[1]
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()


@pytest.fixture(scope="module")
def page():
    browser = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if browser is None:
        pytest.skip("install Chromium to run the browser tests")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser, args=QUIET).new_page()


def submit(page, server, text, framework):
    page.goto(f"http://127.0.0.1:{server.server_port}/")
    page.get_by_label("Sentence").fill(text)
    page.get_by_label("Framework").select_option(framework)
    with page.expect_navigation():
        page.get_by_role("button", name="Parse").click()


def lit(page, selector, style):
    code = f"""items => items.filter(it => getComputedStyle(it).{style} == 'rgb(255, 224, 102)')
        .map(it => (it.textContent ? it : it.nextSibling).textContent)"""
    return page.eval_on_selector_all(selector, code)


def test_in_a_browser_a_node_and_its_words_light_each_other(page, server):
    submit(page, server, "The dog did not bark. The cat slept.", "eds")
    assert lit(page, "tspan", "stroke") == []
    page.locator(".node", has_text="_dog_n_1").hover()
    assert lit(page, "tspan", "stroke") == ["dog"]
    page.locator("tspan", has_text="cat").hover()
    assert (lit(page, ".node rect", "fill"), lit(page, "tspan", "stroke")) == (["_cat_n_1"], [])
    assert page.locator("td").all_inner_texts()[:2] == ["not bark", "ARG1 The dog"]


def test_in_a_browser_markup_stays_text_in_the_chosen_framework(page, server):
    text = '"><script>document.title="x"</script> \\ &amp;'
    submit(page, server, text, "amr")
    assert page.locator(".node text").all_text_contents() == [text]
    assert page.get_by_label("Sentence").input_value() == text
    assert page.get_by_label("Framework").input_value() == "amr"
    assert page.locator("script").count() == 0
