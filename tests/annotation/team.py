"""What the annotation tests share: a project, a simulated team, and a real server."""

import subprocess
import sys
import threading
from contextlib import contextmanager
from itertools import accumulate

import uvicorn

from hvulao.annotation import intake, people, proposals, review, second_readings, server, serving
from hvulao.annotation.labelling import Labelling
from hvulao.annotation.project import Project, open_or_create, sentence_row
from hvulao.models.loading import load_segmenter

LOVE = "ຂ້ອຍຮັກພາສາລາວ."
WEATHER = "ມື້ນີ້ອາກາດດີຫຼາຍ."
COFFEE = "ລາວບໍ່ມັກດື່ມກາເຟ."


def cut(annotated):
    """The labelling of `ຂ້ອຍ/PRS|ຮັກ/V`. The text's own spaces are written where they stand."""
    words = [word.partition("/") for word in annotated.split("|")]
    starts = [0, *accumulate(len(word) for word, _, _ in words[:-1])]
    return Labelling(starts=tuple(starts), tags=tuple(tag or None for _, _, tag in words))


def numbered(count):
    return [f"ຂ້ອຍມີປຶ້ມ {number} ຫົວ." for number in range(1, count + 1)]


def new_project(tmp_path, lines, double=0.0, propose=True):
    raw = tmp_path / "raw.txt"
    raw.write_text("\n".join(lines) + "\n", encoding="utf-8")
    with open_or_create(tmp_path / "project") as project:
        second_readings.set_double_share(project, double)
        intake.add_raw(project, [raw])
    project = Project(tmp_path / "project")
    if propose:
        proposals.pre_annotate(project, proposals.Proposer(_BUILT_IN, None, _BUILT_IN, {"model": "built-in"}))
    return project


_BUILT_IN = load_segmenter()


def member(project, name="annotator-1", role=None):
    person, _ = people.invite(project, name, role)
    people.choose_queue(project, person, "in-order")
    return person._replace(queue="in-order")


def read_next(project, person, labelling=None, state="done", comment=""):
    """Finish the person's next sentence with `labelling`, or with a function of its text; give its id."""
    number = review.next_review(project, person)
    with project.reading() as db:
        row = review.review_row(db, person, number)
        text = sentence_row(db, row["sentence"])["text"]
    chosen = labelling(text) if callable(labelling) else labelling
    chosen = chosen or Labelling.model_validate_json(row["labelling"])
    review.save_review(project, person, number, row["revision"], chosen, state, comment)
    return row["sentence"]


def column(project, query):
    with project.reading() as db:
        return [row[0] for row in db.execute(query)]


@contextmanager
def served(project, port=0):
    """The real server in a thread, on loopback. Yields its address."""
    with serving.listen("127.0.0.1", port) as listener:
        running = uvicorn.Server(uvicorn.Config(server.create_app(project), log_config=None, ws="none"))
        address = serving.publish_address(project, listener, None)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            yield address
        finally:
            running.should_exit = True
            thread.join()


@contextmanager
def started(*arguments):
    """`hvulao annotate ...` as a process of its own, killed on leaving."""
    command = [sys.executable, "-m", "hvulao", "annotate", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
