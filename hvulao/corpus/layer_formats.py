"""Writing the tagged layer."""

import json
from collections.abc import Iterable, Iterator, Mapping

_encode = json.JSONEncoder(ensure_ascii=False).encode


def tagged_json(
    sentences: Iterable[Iterable[tuple[str, str | None] | Mapping[str, object]]],
) -> Iterator[str]:
    """The tagged layer's JSON, in pieces, from (word, tag) pairs or whole items.

    Each token has a line, so that a finding's line and a release's diff both point at one word.
    """
    opening = "[\n"
    for sentence in sentences:
        items = (
            f'{{"word": {_encode(item[0])}, "label": {_encode(item[1])}}}'
            if isinstance(item, tuple)
            else _encode(item)
            for item in sentence
        )
        body = ",\n    ".join(items)
        yield f"{opening}  [\n    {body}\n  ]" if body else f"{opening}  []"
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"
