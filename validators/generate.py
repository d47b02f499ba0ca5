"""Write the JSON Schemas in this folder from the models: `make schemas`."""

import json
from pathlib import Path

from hvulao.files.writing import write_text
from hvulao.validators.schemas import generate_schemas

for name, schema in generate_schemas().items():
    write_text(Path(__file__).with_name(name), json.dumps(schema, indent=2) + "\n")
