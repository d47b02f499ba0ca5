import json
import tempfile
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

import hvulao
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.models import TaggedLayer
from hvulao.corpus.release import SAMPLE, open_release, release_of_layers
from hvulao.validators.schemas import FORMATS, generate_schemas
from tests.releases import split_of, write_split

VALIDATORS = Path(__file__).parents[2] / "validators"
SHIPPED = {path.name: json.loads(path.read_text()) for path in VALIDATORS.glob("*.schema.json")}
TAGGED = jsonschema.Draft202012Validator(SHIPPED["tagged.schema.json"], format_checker=FORMATS)
MODEL = TypeAdapter(TaggedLayer)


def mostly(usual, odd):
    return st.integers(0, 9).flatmap(lambda draw: odd if draw == 9 else usual)


junk = st.sampled_from([None, 1, "", "N", [], {}, [[]], {"word": "ກ"}, {"label": "N"}])
letters = mostly(st.sampled_from("ກາູ່ຳe_"), st.sampled_from(" \xa0\u200b\u200d\ufeff\t\n\x0c\x85\u0301\u2028"))
words = mostly(st.lists(letters, min_size=1, max_size=3).map("".join), junk)
tokens = st.fixed_dictionaries({"word": words, "label": mostly(st.just("V"), junk)}, optional={"lemma": junk})
documents = mostly(
    st.lists(mostly(st.lists(mostly(tokens, junk), min_size=1, max_size=2), junk), max_size=2), junk
)


def test_the_shipped_schemas_are_current():
    assert generate_schemas() == SHIPPED, "run `make schemas`"


@settings(max_examples=400)
@given(documents)
def test_the_schema_the_models_and_the_validator_accept_the_same_files(document):
    content = json.dumps(document)
    try:
        accepted = bool(MODEL.validate_json(content))
    except ValidationError:
        accepted = False
    assert TAGGED.is_valid(document) == accepted
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "tagged.json")).write_text(content)
        assert hvulao.validate(release_of_layers(tagged=path)).ok == accepted


def test_lao_that_is_not_nfc_fails_even_where_formats_are_ignored():
    plain = jsonschema.Draft202012Validator(SHIPPED["tagged.schema.json"])
    assert plain.is_valid([[{"word": "ຢ\u0eb9\u0ec8", "label": "V"}]])
    assert not plain.is_valid([[{"word": "ຢ\u0ec8\u0eb9", "label": "V"}]])


def test_rows_fit_the_row_schema():
    validator = jsonschema.Draft202012Validator(SHIPPED["row.schema.json"], format_checker=FORMATS)
    rows = [row.model_dump(mode="json") for row in load_corpus(open_release(SAMPLE)).split("train")]
    assert all(map(validator.is_valid, rows))
    assert not validator.is_valid(rows[0] | {"raw": "ກ\u200b"})
    assert not validator.is_valid(rows[0] | {"pos_tags": ["NOUN"]})


def test_a_maintainers_schema(cli, tmp_path):
    root = write_split(tmp_path / "test", split_of("ຝົນ/N ຕົກ/V", "ຂ້ອຍ/PRS ຮັກ/V ວຽງຈັນ/N"))
    schema = tmp_path / "short.json"
    schema.write_text(json.dumps({"items": {"items": {"properties": {"word": {"maxLength": 5}}}}}))
    status, out, _ = cli("validate", root, "--schema", schema)
    assert status == 1
    assert "tagged.json:21: error[schema] entry 2: $[1][2].word: 'ວຽງຈັນ' is too long" in out


def test_a_maintainers_schema_on_json_with_a_syntax_error(tmp_path):
    path = write_split(tmp_path / "test", split_of("ຝົນ/N ຕົກ/V", "ຂ້ອຍ/PRS ຮັກ/V")) / "test/tagged.json"
    path.write_text(path.read_text().replace('"label"', "label", 1))
    report = hvulao.validate(tmp_path, schema=VALIDATORS / "tagged.schema.json")
    assert [(f.rule, f.line) for f in report.findings] == [("json-syntax", 5)]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [({"type": 7}, "not a JSON Schema"), ({"$ref": "http://127.0.0.1:9/s"}, "leads nowhere")],
)
def test_a_schema_that_cannot_be_used(cli, tmp_path, schema, cause):
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    status, _, err = cli("validate", "sample", "--schema", tmp_path / "schema.json")
    assert status == 2
    assert cause in err
