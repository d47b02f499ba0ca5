"""What a request must show before the review server looks at it, and the headers on every answer."""

import ipaddress
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2**17

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


class Gate:
    """Refuses a foreign Host (DNS rebinding), a foreign Origin (another site's script), and large bodies."""

    def __init__(self, app: ASGIApp, public_urls: Iterable[str]) -> None:
        self.app = app
        addresses = list(map(urlsplit, public_urls))
        self.hosts = {address.hostname for address in addresses}
        self.origins = {f"{address.scheme}://{address.netloc.lower()}" for address in addresses}

    def refusal(self, headers: Mapping[str, str]) -> tuple[str, int] | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not is_loopback(name := _host_name(host)) and name not in self.hosts:
            return "Unknown host name. To serve under it, start `hvulao annotate serve` with --url.\n", 400
        if origin not in (None, f"http://{host}", *self.origins):
            return "Requests from other sites are refused.\n", 403
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return f"A request must state its length, and the limit is {MAX_BODY_BYTES:,} bytes.\n", 413
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self.refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (PlainTextResponse(*refusal) if refusal else self.app)(scope, receive, with_headers)
