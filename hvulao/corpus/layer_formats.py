"""Writing the tagged layer."""

import json
from collections.abc import Iterable, Iterator, Mapping

_encode = json.JSONEncoder(ensure_ascii=False).encode


def tagged_json(
    sentences: Iterable[str | Iterable[tuple[str, str | None] | Mapping[str, object]]],
) -> Iterator[str]:
    """The tagged layer's JSON, in pieces, from (word, tag) pairs, whole items, or ready JSON.

    Each token has a line, so that a finding's line and a release's diff both point at one word.
    """
    opening = "[\n"
    for sentence in sentences:
        yield f"{opening}  {sentence if isinstance(sentence, str) else _entry(sentence)}"
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def _entry(items: Iterable[tuple[str, str | None] | Mapping[str, object]]) -> str:
    body = ",\n    ".join(
        f'{{"word": {_encode(item[0])}, "label": {_encode(item[1])}}}'
        if isinstance(item, tuple)
        else _encode(item)
        for item in items
    )
    return f"[\n    {body}\n  ]" if body else "[]"
