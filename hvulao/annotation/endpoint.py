"""An OpenAI-compatible endpoint, asked through the official client at a pace that all requests share."""

import asyncio
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import openai

from hvulao.annotation.gate import is_loopback
from hvulao.annotation.prompt import PROMPT_VERSION, Message
from hvulao.errors import DataError, InputError

DEFAULT_SETTINGS: dict[str, object] = {"temperature": 0, "max_tokens": 4096}
MAX_REPLY_CHARACTERS = 100_000

_LONGEST_PAUSE = 120


class RefusedError(DataError):
    """The endpoint would not take this request, though it may take others."""


@dataclass(frozen=True)
class Endpoint:
    model: str
    base_url: str
    settings: Mapping[str, object] = field(default_factory=dict)
    """Fields of each request, over `DEFAULT_SETTINGS`. None leaves a field out."""
    key_variable: str = "OPENAI_API_KEY"
    concurrency: int = 4
    requests_per_minute: float | None = None
    retries: int = 6
    """For a request that got no answer, a 429 or a 5xx. The client backs off between them."""

    def __post_init__(self) -> None:
        try:
            address = urlsplit(self.base_url)
            sound = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            sound = False
        if not sound:
            raise InputError("--base-url is not a web address; give one such as http://127.0.0.1:8080/v1")
        if address.username or address.password or address.query:
            raise InputError(
                f"--base-url is recorded, so it cannot hold a secret; put the key in {self.key_variable}"
            )
        if self.key and address.scheme == "http" and not is_loopback(address.hostname or ""):
            raise InputError(
                f"{self.key_variable} would cross the network unencrypted; use https, or unset the variable"
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError(f"{self.key_variable} holds characters that no key has; set it again")
        if taken := {"model", "messages", "stream"} & self.settings.keys():
            raise InputError(f"--setting cannot change {', '.join(sorted(taken))}; leave it out")

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    @property
    def fields(self) -> dict[str, object]:
        return {
            name: value for name, value in {**DEFAULT_SETTINGS, **self.settings}.items() if value is not None
        }

    @property
    def details(self) -> dict[str, object]:
        """What each proposal records."""
        endpoint = self.base_url.rstrip("/")
        return {
            "model": self.model,
            "endpoint": endpoint,
            "prompt_version": PROMPT_VERSION,
            "settings": self.fields,
        }


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._interval = 60 / endpoint.requests_per_minute if endpoint.requests_per_minute else 0
        self._next_request = 0.0
        # HTTP_PROXY applies to loopback too, and would take the key and the text off the machine.
        address = urlsplit(endpoint.base_url)
        direct = {f"all://{address.netloc}": None} if is_loopback(address.hostname or "") else {}
        # Hooks see the client's own retries too. A redirect would take the text somewhere else.
        http = openai.DefaultAsyncHttpxClient(
            event_hooks={"request": [self._wait_turn], "response": [self._heed_limit]},
            follow_redirects=False,
            mounts=direct,
        )
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key or "none",
            max_retries=endpoint.retries,
            http_client=http,
        )

    async def aclose(self) -> None:
        await self._client.close()

    async def _wait_turn(self, _: object) -> None:
        while (wait := self._next_request - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._next_request = time.monotonic() + self._interval

    async def _heed_limit(self, response: Any) -> None:
        """The client delays only the request that met the limit. This holds back the others."""
        if response.status_code == 429:
            seconds = response.headers.get("retry-after", "")
            pause = min(float(seconds), _LONGEST_PAUSE) if seconds.replace(".", "", 1).isdecimal() else 1
            self._next_request = max(self._next_request, time.monotonic() + pause)

    def _without_key(self, text: str) -> str:
        # Local servers are given keys as short as "x", which is no secret and may be part of a word.
        return text.replace(key, "[key]") if len(key := self._endpoint.key) >= 8 else text

    async def ask(self, messages: list[Message]) -> str:
        endpoint = self._endpoint
        try:
            completion = await self._client.chat.completions.create(
                model=endpoint.model,
                messages=messages,  # type: ignore[arg-type]
                extra_body=endpoint.fields,
            )
            reply = completion.choices[0].message.content or ""
            return self._without_key(reply[:MAX_REPLY_CHARACTERS].encode(errors="replace").decode())
        except openai.APIStatusError as error:
            detail = " ".join(self._without_key(error.response.text)[:200].split())
            said = f"{endpoint.base_url} answered {error.status_code} ({detail})"
            if error.status_code in (400, 413, 422):
                raise RefusedError(said) from None
            remedies = {
                401: f"set {endpoint.key_variable} to a valid key",
                403: "check that the key may use this model",
                429: "lower --requests-per-minute, or check the account's quota",
            }
            remedy = remedies.get(
                error.status_code, "check the model's name, and that --base-url ends in /v1"
            )
            raise InputError(f"{said}; {remedy}") from None
        except openai.APIConnectionError:
            raise InputError(
                f"{endpoint.base_url}: no answer; check --base-url, and that the server runs"
            ) from None
        except (openai.APIError, ValueError, AttributeError, TypeError, LookupError):
            # The client does not check the shape of what comes with status 200.
            raise InputError(
                f"{endpoint.base_url}: did not answer with a chat completion; check --base-url"
            ) from None
