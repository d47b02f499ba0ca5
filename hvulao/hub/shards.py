"""A split as one Parquet file."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hvulao.corpus.models import Sentence
from hvulao.corpus.tagset import Tagset
from hvulao.errors import DataError
from hvulao.hub.columns import COLUMNS, TAG

SHARD = re.compile(r"data/\w+-hvulao-[0-9a-f]{16}\.parquet")
"""The paths that `shard_path` gives, and so the only ones that publishing may delete."""

_ROWS_IN_GROUP = 2_000


def hash_and_size(sentences: Sequence[Sentence], tagset: Tagset) -> tuple[str, int]:
    """Of the rows as JSON rather than of the file, whose bytes change with pyarrow's version."""
    digest, size = hashlib.sha256(" ".join(tagset).encode()), 0
    for sentence in sentences:
        digest.update(row := sentence.model_dump_json().encode())
        size += len(row)
    return digest.hexdigest()[:16], size


def shard_path(split: str, content: str) -> str:
    # datasets keys its cache on the card's YAML and not on the files, so new rows need a new name.
    return f"data/{split}-hvulao-{content}.parquet"


def _schema(tagset: Tagset) -> Any:
    """The columns in Arrow's types, with the metadata from which `datasets` gets the tags' names.

    `datasets.Features` would give the same, but importing it makes an export a third slower.
    """
    import pyarrow as pa

    fields, features = [], {}
    for column in COLUMNS:
        feature: dict[str, Any] = {"_type": "Value", "dtype": column.dtype}
        if column.dtype == TAG:
            feature = {"_type": "ClassLabel", "names": tagset}
        kind = pa.type_for_alias(feature.get("dtype", "int64"))
        for _ in range(column.depth):
            kind, feature = pa.list_(kind), {"_type": "List", "feature": feature}
        fields.append((column.name, kind))
        features[column.name] = feature
    return pa.schema(fields, {"huggingface": json.dumps({"info": {"features": features}})})


def write_shard(target: Path, sentences: Sequence[Sentence], tagset: Tagset) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Without an explicit schema, a split with no tags would get a column of type null, which does not load.
    schema = _schema(tagset)
    numbers = {tag: number for number, tag in enumerate(tagset)}
    with target.open("wb") as stream, pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for start in range(0, len(sentences), _ROWS_IN_GROUP):
            group = sentences[start : start + _ROWS_IN_GROUP]
            values = {column.name: [getattr(row, column.name) for row in group] for column in COLUMNS}
            values["pos_tags"] = [tags and [numbers[tag] for tag in tags] for tags in values["pos_tags"]]
            writer.write_table(pa.Table.from_pydict(values, schema))


def check_shard(shard: Path, tagset: Tagset) -> None:
    """Read a written shard back, and raise unless each row keeps the invariants."""
    import pyarrow.parquet as pq

    with shard.open("rb") as stream:
        for batch in pq.ParquetFile(stream).iter_batches(_ROWS_IN_GROUP):
            for row in batch.to_pylist():
                tags = row["pos_tags"] and [tagset[number] for number in row["pos_tags"]]
                try:
                    Sentence.model_validate(row | {"pos_tags": tags}, context={"tagset": tagset})
                except ValidationError as error:
                    raise DataError(
                        f"row {row['id']} breaks an invariant ({error.errors()[0]['msg']}); "
                        "`hvulao validate` shows the sentence's faults"
                    ) from None
