"""Turning files into text. Every reader in the package comes through here."""

import codecs
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

import webencodings

from hvulao.errors import InputError
from hvulao.files.limits import MAX_FILE_BYTES, MAX_JSON_DEPTH, MAX_LINE_CHARACTERS

Source = Path | zipfile.Path
"""A file or folder, on disk or inside a ZIP."""

UNDECODABLE = "\udfff"
"""Stands for bytes that did not decode. No valid text holds a lone surrogate."""

BAD_ENCODING = "bytes that are not UTF-8 (another encoding, or a file that was cut short)"
SAVE_AS_UTF8 = "save the file as UTF-8"

codecs.register_error("hvulao.mark", lambda error: (UNDECODABLE, error.end))


@dataclass(frozen=True, slots=True)
class Text:
    """A whole file with `\\n` line ends, and how it was saved."""

    content: str
    encoding: str
    has_bom: bool
    line_ends: frozenset[str]

    def line_at(self, offset: int) -> int:
        return self.content.count("\n", 0, offset) + 1


def _decode(chunks: Iterable[bytes]) -> tuple[Iterator[str], str]:
    pieces, encoding = webencodings.iter_decode(chunks, webencodings.UTF8, errors="hvulao.mark")
    first = next(pieces, "")
    pieces = chain([first], pieces)
    # UTF-32, and UTF-16 without its mark, can decode without an error, but into many NULs.
    if first.count("\0", 0, 100) > 10:
        pieces = (piece.replace("\0", UNDECODABLE) for piece in pieces)
    return pieces, encoding.name


@contextmanager
def _opened(source: Source) -> Iterator[IO[bytes]]:
    try:
        with source.open("rb") as stream:
            yield stream
    except (OSError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{source}: cannot be read ({cause}); check the path and the file") from None


def sha256(source: Source) -> str:
    with _opened(source) as stream:
        return hashlib.file_digest(cast(io.BufferedIOBase, stream), "sha256").hexdigest()


def read_leniently(source: Source) -> Text:
    """Read a whole file, leaving `UNDECODABLE` wherever its bytes are not text."""
    with _opened(source) as stream:
        blocks = iter(lambda: stream.read(2**17), b"")
        first = next(blocks, b"")
        pieces, encoding = _decode(_within_size_limit(first, blocks, source))
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        content = "".join([*map(newlines.decode, pieces), newlines.decode("", final=True)])
    seen = newlines.newlines or ()
    has_bom = first.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return Text(content, encoding, has_bom, frozenset([seen] if isinstance(seen, str) else seen))


def _within_size_limit(first: bytes, rest: Iterator[bytes], source: Source) -> Iterator[bytes]:
    stated = source.stat().st_size if isinstance(source, Path) else source.root.getinfo(source.at).file_size
    # A pipe states no size, so the bytes are counted as well.
    size = len(first)
    if stated <= MAX_FILE_BYTES:
        yield first
        for block in rest:
            size += len(block)
            if size > MAX_FILE_BYTES:
                break
            yield block
        else:
            return
    raise InputError(f"{source}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB; split the file")


def read_text(source: Source) -> str:
    """Read a whole file, or say where it is not text."""
    text = read_leniently(source)
    if (offset := text.content.find(UNDECODABLE)) >= 0:
        raise InputError(f"{source}:{text.line_at(offset)}: {BAD_ENCODING}; {SAVE_AS_UTF8}")
    return text.content


def split_lines(content: str, name: object) -> list[str]:
    """Lines without their ends, and without the blank ones that close the file."""
    lines = content.split("\n")
    while lines and not lines[-1].strip():
        lines.pop()
    if len(content) > MAX_LINE_CHARACTERS:
        for number, line in enumerate(lines, 1):
            _check_length(len(line), name, number)
    return lines


def read_lines(source: Source) -> list[str]:
    return split_lines(read_text(source), source)


def stream_lines(stream: IO[bytes], name: object) -> Iterator[list[str]]:
    """Yield every line of `stream`, blank ones too, in batches of whatever has arrived."""
    read = getattr(stream, "read1", stream.read)
    pieces, _ = _decode(iter(lambda: read(2**18), b""))
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    number = 1
    for piece in map(newlines.decode, pieces):
        if (offset := piece.find(UNDECODABLE)) >= 0:
            number += piece.count("\n", 0, offset)
            raise InputError(f"{name}:{number}: {BAD_ENCODING}; {SAVE_AS_UTF8}")
        lines = piece.split("\n")
        unfinished.append(lines[0])
        _check_length(sum(map(len, unfinished)), name, number)
        if len(lines) > 1:
            lines[0] = "".join(unfinished)
            unfinished = [lines.pop()]
            number += len(lines)
            yield lines
    if last := "".join(unfinished) + newlines.decode("", final=True):
        yield [last.removesuffix("\n")]


def _check_length(length: int, name: object, number: int) -> None:
    if length > MAX_LINE_CHARACTERS:
        raise InputError(
            f"{name}:{number}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters; "
            "put one sentence on each line"
        )


def too_deep(place: object) -> InputError:
    return InputError(f"{place}: JSON nested beyond the limit of {MAX_JSON_DEPTH} levels; check the file")


def check_depth(value: object, place: object) -> None:
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [item for item in level if isinstance(item, list | dict)]
        if not containers:
            return
        level = [child for c in containers for child in (c.values() if isinstance(c, dict) else c)]
    raise too_deep(place)


def read_json(source: Source) -> Any:
    """Read a JSON file that has to be sound, such as a baseline or a model's manifest."""
    try:
        value = json.loads(read_text(source))
    except RecursionError:
        raise too_deep(source) from None
    except ValueError as error:
        raise InputError(f"{source}: not valid JSON ({error}); mend it or write it again") from None
    check_depth(value, source)
    return value
