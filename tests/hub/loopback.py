"""Servers on loopback, and a guard that keeps a test from reaching anything else."""

import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

CLOSED = "http://127.0.0.1:9"

# For a child process, in which nothing can be patched beforehand.
GUARD = """
import os, sys
def guard(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        print("tried to reach", arguments[0], file=sys.stderr, flush=True)
        os._exit(99)
os.environ["no_proxy"] = "*"
sys.addaudithook(guard)
"""


@contextmanager
def loopback_only():
    """Stop each look-up of another host, and fail even if the caller swallows the error."""
    hosts, resolve = [], socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            hosts.append(host)
            raise socket.gaierror(f"{host} is not loopback")
        return resolve(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded)
        patch.setenv("no_proxy", "*")
        yield
    assert hosts == []


@contextmanager
def serving(respond):
    """Yield the address of a server that hands each request to `respond`."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            respond(self)

        do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = handle_any

        def reply(self, status, body=b"", headers=()):
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
