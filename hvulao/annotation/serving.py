"""Running the review server: its socket, and the address that people open."""

import logging
import re
import socket

import uvicorn

from hvulao.annotation.gate import is_loopback
from hvulao.annotation.project import Project, set_setting
from hvulao.annotation.server import create_app
from hvulao.errors import InputError

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a link is printed only when it will work."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}:{port} ({cause}); try another --port") from None
    # asyncio sets this only on sockets that it opened, and without it each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def publish_address(project: Project, listener: socket.socket, url: str | None) -> str:
    """The address that links start with. It is recorded for the invitations that follow."""
    host, port = listener.getsockname()[:2]
    if url is None:
        if not is_loopback(host):
            raise InputError(f"other machines can reach {host}; say with --url what address people will open")
        url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    if not re.fullmatch(
        r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?", url := url.rstrip("/").lower(), re.ASCII
    ):
        raise InputError(f"{url}: expected an address with no path, such as https://annotate.example.org")
    if not is_loopback(host) and url.startswith("http:"):
        log.warning("links and text will cross the network unencrypted; put an HTTPS proxy in front")
    with project.writing() as db:
        set_setting(db, "address", url)
        if missing := db.execute("SELECT count(*) FROM sentences WHERE proposal IS NULL").fetchone()[0]:
            log.warning(
                "no proposal yet for %d of the sentences; run `hvulao annotate pre-annotate`", missing
            )
    return url


def serve(project: Project, listener: socket.socket, url: str) -> None:
    # An access log would hold the private links.
    config = uvicorn.Config(create_app(project, [url]), log_level="warning", access_log=False, ws="none")
    uvicorn.Server(config).run([listener])
