"""The review server: the page, and the JSON routes that it calls."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from pydantic import BaseModel, Field

from hvulao.annotation import adjudication, people, review, views
from hvulao.annotation.gate import Gate
from hvulao.annotation.labelling import Labelling
from hvulao.annotation.people import Person, Queue
from hvulao.annotation.project import ConflictError, Project
from hvulao.annotation.review import ReviewState
from hvulao.errors import DataError, HvulaoError

log = logging.getLogger(__name__)

PAGE = Path(__file__).with_name("page")
HOW_TO_ENTER = (
    "Open your private link to get in. The project's owner makes one with `hvulao annotate invite`.\n"
)

_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

Number = Annotated[int, Field(ge=0, lt=2**53)]
Comment = Annotated[str, Field(max_length=2000)]


class Save(BaseModel):
    revision: Number
    labelling: Labelling
    state: ReviewState
    comment: Comment = ""


class Decision(BaseModel):
    revision: Number
    labelling: Labelling | None
    comment: Comment = ""


async def _project(request: Request) -> Project:
    project: Project = request.app.state.project
    return project


Open = Annotated[Project, Depends(_project)]


def _cookie(project: Project) -> str:
    # Browsers share cookies between ports, so two projects on one machine need two names.
    return f"hvulao-{project.identifier}"


async def _person(request: Request, project: Open) -> Person:
    if person := people.holder_of(project, request.cookies.get(_cookie(project), "")):
        return person
    raise HTTPException(401, HOW_TO_ENTER)


Member = Annotated[Person, Depends(_person)]


async def _adjudicator(person: Member) -> Person:
    if person.role != "adjudicator":
        raise HTTPException(403, "Only an adjudicator sees and settles disputes.\n")
    return person


Adjudicator = Annotated[Person, Depends(_adjudicator)]

# The routes are `async` and never await. SQLite takes one writer at a time, so threads would only wait for
# each other, and in no fair order.
_routes = APIRouter()


@_routes.get("/enter/{key}")
async def enter(key: str, request: Request, project: Open) -> Response:
    if people.holder_of(project, key) is None:
        raise HTTPException(401, f"This link is not valid. {HOW_TO_ENTER}")
    response = RedirectResponse("/", 303)
    secure = request.url.scheme == "https"
    response.set_cookie(
        _cookie(project), key, max_age=90 * 86400, httponly=True, samesite="lax", secure=secure
    )
    return response


@_routes.get("/api/me")
async def me(person: Member, project: Open) -> Response:
    return JSONResponse(views.person_view(project, person))


@_routes.put("/api/me/queue")
async def choose_queue(queue: Annotated[Queue, Body(embed=True)], person: Member, project: Open) -> None:
    people.choose_queue(project, person, queue)


@_routes.post("/api/reviews/next")
async def next_review(person: Member, project: Open) -> Response:
    found = review.next_review(project, person)
    return JSONResponse(found and views.review_view(project, person, found))


@_routes.get("/api/reviews/earlier")
async def earlier_review(person: Member, project: Open, before: Number = 0) -> Response:
    found = review.earlier_review(project, person, before)
    return JSONResponse(found and views.review_view(project, person, found))


@_routes.put("/api/reviews/{number}")
async def save_review(number: Number, save: Save, person: Member, project: Open) -> Response:
    """Answers with all that the page needs next, so that a save costs one round trip and one sync."""
    with project.writing():
        revision = review.save_review(
            project, person, number, save.revision, save.labelling, save.state, save.comment
        )
        shown = number if save.state == "draft" else review.next_review(project, person)
        view = shown and views.review_view(project, person, shown)
        answer = {"revision": revision, "item": view, "person": views.person_view(project, person)}
    return JSONResponse(answer)


@_routes.post("/api/sentences/{number}/advice")
async def advice(number: Number, labelling: Labelling, _: Adjudicator, project: Open) -> Response:
    return JSONResponse(views.advice(project, number, labelling))


@_routes.post("/api/disputes/next")
async def next_dispute(_: Adjudicator, project: Open, after: Number = 0) -> Response:
    found = adjudication.next_dispute(project, after)
    return JSONResponse(found and views.dispute_view(project, found))


@_routes.get("/api/disputes/earlier")
async def earlier_dispute(_: Adjudicator, project: Open, before: Number = 0) -> Response:
    found = adjudication.earlier_dispute(project, before)
    return JSONResponse(found and views.dispute_view(project, found))


@_routes.put("/api/disputes/{number}")
async def decide(number: Number, decision: Decision, person: Adjudicator, project: Open) -> Response:
    adjudication.decide(project, person, number, decision.revision, decision.labelling, decision.comment)
    found = adjudication.next_dispute(project, number)
    view = found and views.dispute_view(project, found)
    return JSONResponse({"item": view, "person": views.person_view(project, person)})


@_routes.get("/{name:path}")
async def page(name: str, _: Member) -> Response:
    path = {path.name: path for path in PAGE.iterdir()}.get(name or "index.html")
    if path is None:
        raise HTTPException(404, "There is no such page.\n")
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])


def _explain(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return PlainTextResponse(error.detail, error.status_code)
        case RequestValidationError():
            return PlainTextResponse(f"malformed request: {error.errors()[0]['msg']}", 422)
        case ConflictError():
            return JSONResponse({"message": str(error), "revision": error.revision}, 409)
        case DataError():
            return PlainTextResponse(str(error), 422)
    log.error("%s", error)
    return PlainTextResponse("The project cannot be written; the server's output says why.", 503)


def create_app(project: Project, public_urls: Iterable[str] = ()) -> FastAPI:
    """The application. It answers under loopback names, and under those of `public_urls`."""
    app = FastAPI(openapi_url=None)
    app.state.project = project
    app.include_router(_routes)
    app.add_middleware(Gate, public_urls=public_urls)
    for kind in (HTTPException, RequestValidationError, HvulaoError):
        app.add_exception_handler(kind, _explain)
    return app
