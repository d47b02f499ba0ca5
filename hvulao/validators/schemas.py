"""JSON Schemas: ours, generated from the models, and a maintainer's own."""

import unicodedata
from pathlib import Path
from typing import Any

import jsonschema
import referencing
from referencing.exceptions import Unresolvable

from hvulao.corpus.entries import Layer
from hvulao.corpus.invariants import FORBIDDEN_IN_TEXT, FORBIDDEN_IN_WORD
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import InputError
from hvulao.files.reading import read_json
from hvulao.validators.recording import Recorder

FORMATS = jsonschema.FormatChecker()
"""The standard formats and `nfc`, which no pattern can express."""


@FORMATS.checks("nfc")
def _is_nfc(value: object) -> bool:
    return not isinstance(value, str) or unicodedata.is_normalized("NFC", value)


def _misordered_lao_marks() -> list[str]:
    """The one way in which Lao is not NFC, as patterns for validators that ignore formats."""
    classes = {c: order for c in map(chr, range(0x0E80, 0x0F00)) if (order := unicodedata.combining(c))}

    def escaped(*orders: int) -> str:
        return "".join(f"\\u{ord(mark):04x}" for mark, order in classes.items() if order in orders)

    orders = sorted(set(classes.values()))
    return [f"[{escaped(order)}][{escaped(*orders[:i])}]" for i, order in enumerate(orders) if i]


def generate_schemas(tagset: Tagset = TAGS) -> dict[str, dict[str, Any]]:
    """The schema of the tagged layer and that of a dataset row, by file name."""
    from pydantic import TypeAdapter

    from hvulao.corpus.models import Sentence, TaggedLayer

    def text(*forbidden: str) -> dict[str, Any]:
        pattern = "|".join([*forbidden, *_misordered_lao_marks()])
        return {"type": "string", "minLength": 1, "format": "nfc", "not": {"pattern": pattern}}

    definitions = {
        "Word": text(f"[{FORBIDDEN_IN_WORD}]"),
        "Text": text(f"[{''.join(FORBIDDEN_IN_TEXT.values())}]", r"^\s", r"\s$"),
        "Tag": {"enum": list(tagset)},
    }

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(filled, node))
        if not isinstance(node, dict):
            return node
        own = {key: filled(value) for key, value in node.items() if key != "x-invariant"}
        return own | definitions.get(node.get("x-invariant", ""), {})

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        "tagged.schema.json": dialect | filled(TypeAdapter(TaggedLayer).json_schema()),
        "row.schema.json": dialect | filled(Sentence.model_json_schema()),
    }


class OwnSchema:
    """A maintainer's schema for the tagged layer. References outside the file are never fetched."""

    def __init__(self, path: Path) -> None:
        self.path, schema = path, read_json(path)
        if not isinstance(schema, dict):
            raise InputError(f"{path}: not a JSON Schema; give a file that holds one object")
        try:
            dialect = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
            dialect.check_schema(schema)
        except (jsonschema.SchemaError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path}: not a JSON Schema ({getattr(error, 'message', error)}); mend it"
            ) from None
        self.validator = dialect(schema, format_checker=FORMATS, registry=referencing.Registry())

    def check(self, recorder: Recorder, layer: Layer) -> None:
        try:
            errors = list(self.validator.iter_errors([entry.value for entry in layer.entries]))
        except (Unresolvable, RecursionError) as cause:
            raise InputError(f"{self.path}: a $ref leads nowhere ({cause}); define it in this file") from None
        for error in errors:
            message = (
                error.message if len(error.message) < 200 else f"{error.message[:80]}…{error.message[-80:]}"
            )
            message = f"{error.json_path}: {message}"
            if not error.absolute_path:
                recorder.at("schema", layer, 1, None, message, str(error.validator))
                continue
            entry, *inner = error.absolute_path
            if not (at := layer.entries[int(entry)]).parsed:
                # Its value is only what could be saved, and its syntax error has a finding.
                continue
            line = at.line_of(inner[0]) if inner and isinstance(inner[0], int) else at.line
            recorder.at(
                "schema", layer, line, at.number, message, f"{at.text[:1000]}\0{inner}\0{error.validator}"
            )
