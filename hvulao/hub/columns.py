"""The dataset's columns, defined once for Parquet, the card and Croissant."""

from typing import NamedTuple


class Column(NamedTuple):
    """A field of `Sentence`: values of `dtype`, inside `depth` levels of list."""

    name: str
    dtype: str
    depth: int
    meaning: str


TAG = "tag"
"""A `ClassLabel` in Parquet, and the tag's name in text formats."""

COLUMNS = (
    Column("id", "string", 0, "The split and the sentence's number in this release, such as `test-0001`."),
    Column("raw", "string", 0, "The sentence's raw text, normalised and trimmed. Null where none matches."),
    Column("tokens", "string", 1, "The gold words, normalised."),
    Column(
        "text",
        "string",
        0,
        "The tokens' own characters, spaced as the raw line is. It equals `raw` wherever the tokens spell "
        "it, and is the input to give a segmenter.",
    ),
    Column(
        "spans",
        "int32",
        2,
        "`[start, end]` of each token in `text`, in code points: the token, spaces and `_` aside.",
    ),
    Column("pos_tags", TAG, 1, "A tag for each token. Null for the whole row if any is missing or unusable."),
    Column("repairs", "string", 1, "The names of the repairs made to this sentence."),
    Column("flags", "string", 1, "`duplicate` (repeats an earlier row, spaces aside) and `in-both-splits`."),
)
