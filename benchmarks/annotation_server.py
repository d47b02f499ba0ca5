"""How long a save and the next sentence take, with many people on a large project.

    python -m benchmarks.annotation_server RELEASE [--project DIR]

The sentences are pairs of half sentences from the release's train split, and half of them are accepted before
the timing begins. The server is the real command in its own process. Nobody pauses to read: each person
makes the page's requests for an edit and an acceptance, one after another, for as long as the run lasts.
"""

import argparse
import http.client
import json
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

from hvulao.annotation import intake, people, proposals, review
from hvulao.annotation.labelling import parse
from hvulao.annotation.project import DATABASE, Project, open_or_create
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.locate import find_release


def build(folder, release, size):
    train, generator, lines = load_corpus(find_release(release)).split("train"), random.Random(0), {}
    while len(lines) < size * 1.02:
        first, second = (sentence.tokens for sentence in generator.sample(train, 2))
        lines["".join(first[: len(first) // 2] + second[len(second) // 2 :])] = None
    with tempfile.TemporaryDirectory() as scratch, open_or_create(folder) as project:
        (raw := Path(scratch, "raw.txt")).write_text("\n".join(lines), encoding="utf-8")
        intake.add_raw(project, [raw])
        proposals.pre_annotate(project, proposals.load_proposer(project))
        team = [people.invite(project, f"earlier-{number}")[0] for number in range(2)]
        # Only the timed saves need to wait for the disk.
        project._db.execute("PRAGMA synchronous = OFF")
        for number in range(size // 2):
            person = team[number % 2]._replace(queue="in-order")
            found = review.next_review(project, person)
            with project.reading() as db:
                labelling = parse(review.review_row(db, person, found)["labelling"])
            review.save_review(project, person, found, 0, labelling)


def work(address, cookie, seconds):
    """The seconds that each acceptance took, from sending the save to holding the next sentence."""
    connection = http.client.HTTPConnection(address)

    def call(method, path, body=None):
        headers = {"Cookie": cookie, "Content-Type": "application/json"}
        connection.request(method, f"/api/{path}", json.dumps(body).encode() if body else b"", headers)
        response = connection.getresponse()
        content = response.read()
        assert response.status == 200, content
        return json.loads(content)

    times, item, end = [], call("POST", "reviews/next"), time.perf_counter() + seconds
    while time.perf_counter() < end:
        labelling = item["labelling"] | {"tags": ["N"] * len(item["labelling"]["tags"])}
        save = {"revision": item["revision"], "labelling": labelling, "state": "draft"}
        save["revision"] = call("PUT", f"reviews/{item['id']}", save)["revision"]
        start = time.perf_counter()
        item = call("PUT", f"reviews/{item['id']}", save | {"state": "done"})["item"]
        times.append(time.perf_counter() - start)
    return times


def measure(folder, team, seconds):
    with Project(folder) as project:
        keys = [people.invite(project, f"annotator-{number}")[1] for number in range(team)]
        cookies = [f"hvulao-{project.identifier}={key}" for key in keys]
        with project.reading() as db:
            size, accepted = db.execute("SELECT count(*), count(accepted) FROM sentences").fetchone()
    command = [sys.executable, "-m", "hvulao", "annotate", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = server.stdout.readline().split("/")[2]
            with ThreadPoolExecutor(team) as pool:
                times = [t for own in pool.map(lambda c: work(address, c, seconds), cookies) for t in own]
        finally:
            server.terminate()
    percentiles = quantiles((1000 * t for t in times), n=100)
    print(
        f"{size:,} sentences, {accepted:,} accepted, {team} people, {len(times) / seconds:.0f} a second\n"
        f"save and next: median {percentiles[49]:.0f} ms, 95th percentile {percentiles[94]:.0f} ms, "
        f"99th {percentiles[98]:.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release")
    parser.add_argument("--project", type=Path, help="Keep the project here, and use it again if it exists.")
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--people", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=15)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.project or Path(scratch, "project")
        if not (folder / DATABASE).exists():
            build(folder, arguments.release, arguments.sentences)
        measure(folder, arguments.people, arguments.seconds)


if __name__ == "__main__":
    main()
