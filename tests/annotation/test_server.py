import socket
import threading
import time

import httpx
import pytest

from hvulao.annotation import people, server
from hvulao.annotation.gate import Gate
from hvulao.annotation.project import Project
from tests.annotation.team import LOVE, column, new_project, numbered, served, started


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("site"), [LOVE])
    with served(project) as address:
        yield project, address


def enter(project, address, name="annotator-1", role=None):
    client = httpx.Client(base_url=address, trust_env=False, timeout=60)
    client.get(f"/enter/{people.invite(project, name, role)[1]}")
    return client


@pytest.mark.parametrize("path", ["/", "/app.js", "/api/me", "/api/reviews/earlier", "/enter/guess", "/docs"])
def test_a_visitor_without_a_link_is_told_how_to_get_in(site, path):
    response = httpx.get(site[1] + path, trust_env=False)
    assert (response.status_code, "hvulao annotate invite" in response.text) == (401, True)


def test_a_link_sets_a_cookie_that_scripts_cannot_read_and_is_not_stored(site):
    project, address = site
    _, key = people.invite(project, "annotator-1")
    response = httpx.get(people.link(address, key), trust_env=False)
    assert (response.status_code, response.headers["location"]) == (303, "/")
    assert "HttpOnly" in response.headers["set-cookie"]
    assert all(key.encode() not in path.read_bytes() for path in project.folder.iterdir())


def test_a_new_or_revoked_link_ends_the_old_one(site, cli):
    old, new = enter(*site), enter(*site)
    assert [client.get("/").status_code for client in (old, new)] == [401, 200]
    assert cli("annotate", "invite", site[0].folder, "annotator-1", "--revoke").status == 0
    assert new.get("/").status_code == 401
    assert cli("annotate", "invite", site[0].folder, "annotator-1").out.startswith(f"{site[1]}/enter/")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Host": "[::"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
    ],
)
def test_foreign_hosts_and_origins_are_refused(site, headers, status):
    assert enter(*site).post("/api/reviews/next", headers=headers).status_code == status


def test_the_public_address_is_let_through():
    gate = Gate(None, ["https://annotate.example.org"])
    for host in ("annotate.example.org", "127.0.0.1:8000"):
        assert gate.refusal({"host": host, "origin": "https://annotate.example.org"}) is None


def test_only_an_adjudicator_sees_disputes(site):
    assert enter(*site).post("/api/disputes/next").status_code == 403
    assert enter(*site).put("/api/disputes/1", json={"revision": 0, "labelling": None}).status_code == 403
    assert enter(*site, "adjudicator-1", "adjudicator").post("/api/disputes/next").json() is None


def test_bad_requests_get_a_reason(site):
    client = enter(*site)
    path = f"/api/reviews/{client.post('/api/reviews/next').json()['id']}"
    save = {"revision": 0, "state": "done", "labelling": {"starts": [0], "tags": [None]}}
    assert client.put(path, json=save | {"labelling": {"starts": [4, 0], "tags": []}}).status_code == 422
    assert client.put(f"/api/reviews/{2**70}", json=save).status_code == 422
    assert client.put(path, json=save | {"comment": "x" * 200_000}).status_code == 413
    assert client.put(path, json=save | {"revision": 7}).status_code == 409
    assert client.get("/..%2Fschema.sql").status_code == 404


def test_the_page_needs_nothing_from_outside(site):
    assert "default-src 'self'" in enter(*site).get("/").headers["content-security-policy"]
    for path in server.PAGE.iterdir():
        assert path.suffix == ".svg" or "://" not in path.read_text("utf-8")


def test_a_taken_port_is_explained(site, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("annotate", "serve", site[0].folder, "--port", taken.getsockname()[1])
    assert (result.status, result.out, "try another --port" in result.err) == (2, "", True)


def test_every_acknowledged_edit_survives_kill_9(tmp_path):
    with new_project(tmp_path, numbered(400)) as project:
        keys = [people.invite(project, f"annotator-{number}")[1] for number in range(4)]
    acknowledged = {}

    def work(address, key):
        with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
            client.get(f"/enter/{key}")
            try:
                while item := client.post("/api/reviews/next").json():
                    save = {"revision": 0, "state": "done", "labelling": {"starts": [0], "tags": ["V"]}}
                    client.put(f"/api/reviews/{item['id']}", json=save).raise_for_status()
                    acknowledged[item["sentence"]] = True
            except httpx.TransportError:
                pass

    with started("serve", project.folder, "--port", 0) as process:
        address = process.stdout.readline().split("/enter/")[0]
        assert address.startswith("http://127.0.0.1:")
        threads = [threading.Thread(target=work, args=(address, key)) for key in keys]
        for thread in threads:
            thread.start()
        while len(acknowledged) < 40 and any(thread.is_alive() for thread in threads):
            time.sleep(0.005)
    for thread in threads:
        thread.join()

    with Project(project.folder) as project:
        assert 40 <= len(acknowledged) < 400
        assert set(acknowledged) <= set(
            column(project, "SELECT id FROM sentences WHERE accepted LIKE '%\"V\"%'")
        )
        assert column(project, "PRAGMA integrity_check") == ["ok"]
        assert column(project, "PRAGMA synchronous") == [2]
