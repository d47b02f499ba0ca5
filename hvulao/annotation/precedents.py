"""How the corpus has treated a string before: counts that are kept current as sentences are accepted.

`corpus.index` answers the same question for a fixed corpus in memory. This has to change with each save.
"""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from hvulao.annotation.labelling import Labelling, parse
from hvulao.lao.normalisation import content_key

LONGEST_WAY = 3
"""In words."""

Precedent = tuple[str, str, str]
"""A string, the way that it was cut, and the tag if it was one word."""

_key = lru_cache(maxsize=2**16)(content_key)


def precedents_in(words: Sequence[str], tags: Iterable[str | None]) -> Iterator[Precedent]:
    keys = list(map(_key, words))
    for start, (key, tag) in enumerate(zip(keys, tags, strict=True)):
        yield key, key, tag or ""
        string = way = key
        for following in keys[start + 1 : start + LONGEST_WAY]:
            string, way = string + following, f"{way} {following}"
            yield string, way, ""


def counted(sentence: sqlite3.Row) -> Counter[Precedent]:
    """What a sentence adds to the counts. A first reading adds nothing, so the second stays blind."""
    from_release = sentence["kind"] in ("release", "projected") and sentence["state"] != "discarded"
    stored = sentence["accepted"] or (from_release and sentence["proposed"])
    if not stored:
        return Counter()
    labelling = parse(stored)
    return Counter(precedents_in(labelling.words(sentence["text"]), labelling.tags))


def add(db: sqlite3.Connection, change: Counter[Precedent]) -> None:
    db.executemany(
        """INSERT INTO precedents VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET count = count + excluded.count""",
        ((*precedent, count) for precedent, count in sorted(change.items()) if count),
    )


def look_up(db: sqlite3.Connection, sentence: sqlite3.Row, labelling: Labelling) -> dict[str, Any]:
    """How other sentences have cut and tagged each word, and cut each pair of neighbours."""
    words = list(map(_key, labelling.words(sentence["text"])))
    pairs = list(map("".join, pairwise(words)))
    own = counted(sentence)
    ways: dict[str, Counter[str]] = defaultdict(Counter)
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for string, way, tag, count in db.execute(
        "SELECT * FROM precedents WHERE string IN (SELECT value FROM json_each(?))",
        (json.dumps(words + pairs),),
    ):
        if (others := count - own[string, way, tag]) > 0:
            ways[string][way] += others
            if tag:
                tags[string][tag] += others

    def summary(string: str) -> dict[str, Any]:
        return {"string": string, "ways": ways[string].most_common(4), "tags": tags[string].most_common(4)}

    return {"words": list(map(summary, words)), "pairs": list(map(summary, pairs))}
