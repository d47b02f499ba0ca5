import json
import os
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hvulao.annotation.endpoint import Endpoint
from hvulao.errors import InputError
from tests.annotation.team import COFFEE, LOVE, column, cut, member, new_project, numbered, read_next, started

KEY = "made-up-key-for-a-test"


def words(*pieces):
    return json.dumps({"words": [[piece, "N"] for piece in pieces]})


class Scripted(ThreadingHTTPServer):
    """An endpoint on loopback. `script(sentence, times asked before)` gives a reply, or a status."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = lambda sentence, _: words(sentence)
        self.asked, self.times, self.bodies, self.keys = [], [], [], set()

    def handle_error(self, *_):
        """A client that was killed is no fault."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        sentence, server = body["messages"][-1]["content"].split("\n")[-1], self.server
        before = server.asked.count(sentence)
        server.asked.append(sentence)
        server.times.append(time.monotonic())
        server.bodies.append(body)
        server.keys.add(self.headers["Authorization"])
        answer = server.script(sentence, before)
        status = answer if isinstance(answer, int) else 200
        completion = {"choices": [{"message": {"role": "assistant", "content": answer}}]}
        content = completion if isinstance(answer, str) else {"error": self.headers["Authorization"]}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.4")
        self.send_header("Location", f"{server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@contextmanager
def listening():
    with Scripted() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with listening() as server:
        yield server


@pytest.fixture
def ask(cli, endpoint):
    def run(project, *options):
        return cli(
            "annotate", "pre-annotate", project.folder, "--llm", "m", "--base-url", endpoint.url, *options
        )

    return run


def kinds(project):
    return column(
        project, "SELECT kind FROM sentences s LEFT JOIN proposals p ON p.id = proposal ORDER BY s.id"
    )


def test_a_proposal_records_its_origin_and_never_the_key(tmp_path, endpoint, ask):
    project = new_project(tmp_path, [LOVE], propose=False)
    endpoint.script = lambda *_: words("ຂ້ອຍ", "ຮັກພາສາລາວ.")
    assert ask(project, "--setting", "seed=7", "--setting", "max_tokens=null").status == 0

    assert column(project, "SELECT labelling FROM proposals") == [cut("ຂ້ອຍ/N|ຮັກພາສາລາວ./N").model_dump_json()]
    [details] = column(
        project, "SELECT details FROM origins JOIN proposals ON origin = origins.id WHERE made > '2'"
    )
    settings = {"seed": 7, "temperature": 0}
    assert json.loads(details) == {
        "model": "m",
        "endpoint": endpoint.url,
        "prompt_version": 1,
        "settings": settings,
    }
    assert endpoint.bodies[0].keys() == {"model", "messages", *settings}
    assert endpoint.keys == {f"Bearer {KEY}"}
    assert all(KEY.encode() not in path.read_bytes() for path in project.folder.iterdir())


def test_a_rewrite_is_retried_then_replaced_and_marked(tmp_path, endpoint, ask):
    project = new_project(tmp_path, [LOVE, COFFEE], propose=False)
    endpoint.script = lambda sentence, before: words(
        sentence if before and sentence == LOVE else sentence + "!"
    )
    assert "2 sentences in 5 requests: 1 by the LLM, 1 by the segmenter" in ask(project).out
    assert kinds(project) == ["llm", "fallback"]
    assert "stop spelling" in endpoint.bodies[-1]["messages"][-1]["content"]
    assert "No reply from m" in column(project, "SELECT note FROM proposals WHERE kind = 'fallback'")[0]
    assert "0 sentences in 0 requests" in ask(project).out
    assert "0 sentences in 0 requests" in ask(project, "--again").out


def test_what_someone_has_seen_is_not_sent(tmp_path, endpoint, ask):
    project = new_project(tmp_path, [LOVE, COFFEE, *numbered(1)])
    read_next(project, member(project))
    ask(project, "--limit", "1")
    assert (endpoint.asked, kinds(project)) == ([COFFEE], ["model", "llm", "model"])


def test_nothing_is_sent_unless_an_endpoint_is_named(tmp_path, endpoint, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    project = new_project(tmp_path, [LOVE], propose=False)
    assert cli("annotate", "pre-annotate", project.folder, "--llm", "m").status == 2
    assert cli("annotate", "pre-annotate", project.folder).out == "proposed 1 sentence\n"
    assert endpoint.asked == []


def test_a_proxy_gets_nothing_that_is_meant_for_this_machine(tmp_path, endpoint, ask, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with listening() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        ask(new_project(tmp_path, [LOVE]))
    assert (proxy.keys, endpoint.asked) == (set(), [LOVE])


def test_requests_run_side_by_side(tmp_path, endpoint, ask):
    project, together = new_project(tmp_path, numbered(6), propose=False), threading.Barrier(3, timeout=30)
    endpoint.script = lambda sentence, _: together.wait() * "" + words(sentence)
    assert "6 requests: 6 by the LLM" in ask(project, "--concurrency", "3").out


def test_a_rate_is_kept_and_a_429_is_waited_out(tmp_path, endpoint, ask):
    project = new_project(tmp_path, numbered(4), propose=False)
    endpoint.script = lambda sentence, _: 429 if len(endpoint.asked) == 1 else words(sentence)
    began = time.monotonic()
    assert "4 by the LLM" in ask(project, "--requests-per-minute", "300").out
    assert endpoint.times[-1] - began >= 4 * 0.2
    again = endpoint.asked.index(endpoint.asked[0], 1)
    assert endpoint.times[again] - endpoint.times[0] >= 0.4


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (401, "set OPENAI_API_KEY"),
        (404, "ends in /v1"),
        (307, "answered 307"),
        (400, "NAME=null"),
        (None, "chat completion"),
    ],
)
def test_a_wrong_setup_stops_early_and_marks_nothing(tmp_path, endpoint, ask, answer, remedy):
    project = new_project(tmp_path, numbered(30), propose=False)
    endpoint.script = lambda *_: answer
    result = ask(project)
    assert (result.status, remedy in result.err, KEY in result.err) == (2, True, False)
    assert len(endpoint.asked) < 15
    assert set(kinds(project)) == {None}


def test_one_refused_sentence_does_not_stop_the_rest(tmp_path, endpoint, ask):
    project = new_project(tmp_path, [LOVE, COFFEE], propose=False)
    endpoint.script = lambda sentence, _: 400 if sentence == LOVE else words(sentence)
    assert (ask(project).status, kinds(project)) == (0, ["fallback", "llm"])


def test_a_killed_run_resumes_without_paying_twice(tmp_path, endpoint, ask):
    lines = numbered(5)
    project, stuck, release = (
        new_project(tmp_path, lines, propose=False),
        threading.Event(),
        threading.Event(),
    )

    def script(sentence, before):
        if (sentence, before) == (lines[2], 1):
            stuck.set()
            release.wait(120)
        return "nonsense" if sentence == lines[2] else words(sentence)

    endpoint.script = script
    options = ("--llm", "m", "--base-url", endpoint.url, "--concurrency", 1)
    with started("pre-annotate", project.folder, *options):
        assert stuck.wait(120)
        assert "another run" in ask(project).err
    release.set()
    ask(project)
    # Three attempts were answered for the third sentence, and one was under way at the kill.
    assert [endpoint.asked.count(line) for line in lines] == [1, 1, 4, 1, 1]
    assert kinds(project) == ["llm", "llm", "fallback", "llm", "llm"]


@pytest.mark.parametrize(
    "url", ["llm.example/v1", "https://me:secret@llm.example/v1", "http://llm.example/v1"]
)
def test_an_address_that_would_expose_a_secret_is_refused_before_any_request(monkeypatch, url):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(InputError):
        Endpoint("m", url)


@pytest.mark.skipif(
    "HVULAO_TEST_LLM" not in os.environ, reason="needs a server: set HVULAO_TEST_LLM='MODEL URL'"
)
def test_a_real_model_cannot_change_a_character(tmp_path, cli):
    model, url = os.environ["HVULAO_TEST_LLM"].split()
    lines = [LOVE, COFFEE, *numbered(1)]
    project = new_project(tmp_path, lines, propose=False)
    options = ("--attempts", 2, "--concurrency", 1, "--setting", "max_tokens=96")
    assert (
        cli("annotate", "pre-annotate", project.folder, "--llm", model, "--base-url", url, *options).status
        == 0
    )
    print(column(project, "SELECT reply || ' => ' || coalesce(fault, 'fits') FROM replies"))
    assert all(column(project, "SELECT reply FROM replies"))
    assert set(kinds(project)) <= {"llm", "fallback"}
    person = member(project)
    for _ in lines:
        read_next(project, person)
    cli("annotate", "export", project.folder, "-o", tmp_path / "out")
    written = [
        line for path in tmp_path.glob("out/*/segmented.txt") for line in path.read_text("utf-8").splitlines()
    ]
    assert sorted(line.replace(" ", "") for line in written) == sorted(
        line.replace(" ", "") for line in lines
    )
