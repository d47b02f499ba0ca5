"""Pre-annotation by an LLM. Each reply is stored as it comes, so a later run never pays for it again."""

import asyncio
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing
from typing import NoReturn

from filelock import FileLock, Timeout
from tqdm import tqdm

from hvulao.annotation.endpoint import Connection, Endpoint, RefusedError
from hvulao.annotation.project import Project, timestamp
from hvulao.annotation.prompt import messages, read_reply
from hvulao.annotation.proposals import Proposal, Proposer, doubt, origin_id, store_proposal, untouched
from hvulao.errors import DataError, HvulaoError, InputError

ATTEMPTS = 3
MAX_REFUSALS = 10
"""So many refusals with no reply between them mean that the settings are at fault, and not a sentence."""


class _Run:
    def __init__(self, project: Project, endpoint: Endpoint, fallback: Proposer, attempts: int) -> None:
        self.project, self.endpoint, self.fallback, self.attempts = project, endpoint, fallback, attempts
        self.counts = Counter[str]()
        self.refused: list[tuple[sqlite3.Row, str]] = []
        self.failure: HvulaoError | None = None
        with project.writing() as db:
            self.origin = origin_id(db, endpoint.details)
            self.fallback_origin = origin_id(db, {**fallback.details, "in_place_of": endpoint.details})

    def due(self, again: bool) -> list[sqlite3.Row]:
        kinds = ("model", "llm", "fallback") if again else ("model", "fallback")
        with self.project.reading() as db:
            answered = {
                number
                for (number,) in db.execute(
                    "SELECT sentence FROM proposals WHERE origin IN (?, ?)",
                    (self.origin, self.fallback_origin),
                )
            }
        return [sentence for sentence in untouched(self.project, kinds) if sentence["id"] not in answered]

    async def run(self, sentences: list[sqlite3.Row]) -> None:
        async with aclosing(Connection(self.endpoint)) as connection:
            with tqdm(total=len(sentences), unit="sentence", disable=None) as progress:
                shared = iter(sentences)
                await asyncio.gather(
                    *(self._work(connection, shared, progress) for _ in range(self.endpoint.concurrency))
                )
        if self.refused and not self.failure:
            with self.project.reading() as db:
                works = db.execute("SELECT 1 FROM replies WHERE origin = ?", (self.origin,)).fetchone()
            if works:
                self._give_up_on_refused()
            else:
                self._stop_for_refusals()
        if self.failure:
            raise type(self.failure)(
                f"{self.failure}\nReplies so far are kept; run the command again to go on."
            )

    async def _work(
        self, connection: Connection, sentences: Iterator[sqlite3.Row], progress: "tqdm[NoReturn]"
    ) -> None:
        # After a failure the requests under way still finish, for they are paid for.
        while not self.failure and (sentence := next(sentences, None)):
            try:
                await self._annotate(connection, sentence)
            except RefusedError as error:
                self.refused.append((sentence, str(error)))
                if len(self.refused) >= MAX_REFUSALS:
                    self._stop_for_refusals()
            except HvulaoError as error:
                self.failure = error
            progress.update()

    async def _annotate(self, connection: Connection, sentence: sqlite3.Row) -> None:
        number, text, tagset = sentence["id"], sentence["text"], self.project.tagset
        with self.project.reading() as db:
            if db.execute("SELECT 1 FROM reviews WHERE sentence = ?", (number,)).fetchone():
                return
            failures = [
                (reply, fault)
                for reply, fault in db.execute(
                    "SELECT reply, fault FROM replies WHERE sentence = ? AND origin = ? ORDER BY id",
                    (number, self.origin),
                )
            ]
        while len(failures) < self.attempts:
            reply = await connection.ask(messages(text, tagset, failures))
            try:
                labelling, fault = read_reply(reply, text, tagset), None
            except DataError as error:
                labelling, fault = None, str(error)
            with self.project.writing() as db:
                db.execute(
                    "INSERT INTO replies (sentence, origin, reply, fault, made) VALUES (?, ?, ?, ?, ?)",
                    (number, self.origin, reply, fault, timestamp()),
                )
                if labelling:
                    proposal = Proposal(number, "llm", labelling, doubt(self.fallback.judge, text, labelling))
                    self.counts["llm"] += store_proposal(db, proposal, self.origin)
            self.counts["requests"] += 1
            self._give_up_on_refused()
            if fault is None:
                return
            failures.append((reply, fault))
        self._fall_back(sentence, failures[-1][1])

    def _fall_back(self, sentence: sqlite3.Row, fault: str) -> None:
        note = f"No reply from {self.endpoint.model} could be used: {fault}"
        proposal = self.fallback.propose(sentence)._replace(kind="fallback", note=note)
        with self.project.writing() as db:
            self.counts["fallback"] += store_proposal(db, proposal, self.fallback_origin)

    def _give_up_on_refused(self) -> None:
        while self.refused:
            self._fall_back(self.refused.pop()[0], "the endpoint refused the sentence")

    def _stop_for_refusals(self) -> None:
        self.failure = InputError(
            f"{self.refused[-1][1]}; check the model's name, or leave a field out with --setting NAME=null"
        )


def pre_annotate_with_llm(
    project: Project,
    endpoint: Endpoint,
    fallback: Proposer,
    *,
    attempts: int = ATTEMPTS,
    limit: int | None = None,
    again: bool = False,
) -> Counter[str]:
    """Ask about each untouched sentence that this endpoint has not had, and that has no LLM's proposal.

    With `again`, another LLM's proposal is replaced too.

    Counts the `requests` answered, the `llm` proposals, and the `fallback` proposals in their place.
    """
    try:
        with FileLock(project.folder / "llm.lock", timeout=0):
            run = _Run(project, endpoint, fallback, attempts)
            asyncio.run(run.run(run.due(again)[:limit]))
    except Timeout:
        raise InputError(
            f"{project.folder}: another run is asking an LLM already; wait for it to end"
        ) from None
    return run.counts
