"""Croissant 1.1 metadata for an export."""

from collections.abc import Mapping
from typing import Any

from hvulao.hub.columns import COLUMNS, TAG, Column
from hvulao.hub.contents import Export, ExportedSplit
from hvulao.hub.provenance import CITATION, TITLES, UPSTREAM_PAGE, origin_of
from hvulao.version import VERSION

# The standard's context has to be given in full: mlcroissant warns of any term that it lacks.
_PLAIN_TERMS = (
    "arrayShape citeAs column containedIn equivalentProperty extract field fileObject fileProperty fileSet "
    "format includes isArray isLiveDataset jsonPath key md5 parentField path recordSet references regex "
    "repeated replace samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "description": {"@container": "@language"},
    "name": {"@container": "@language"},
} | {term: f"cr:{term}" for term in _PLAIN_TERMS.split()}

_TABLES = {"parquet": "application/x-parquet", "jsonl": "application/jsonlines"}
"""The formats whose columns Croissant can describe."""

_CREDIT = {
    "hvulao": {
        "url": UPSTREAM_PAGE,
        "citeAs": CITATION,
        "datePublished": "2025",
        "license": "https://creativecommons.org/licenses/by/4.0/",
    },
    "sample": {"license": "https://www.apache.org/licenses/LICENSE-2.0"},
    "other": {},
}


def croissant(export: Export, sha256: Mapping[str, str]) -> dict[str, Any]:
    """The metadata, given the hash of each file by its path in the export."""
    origin = origin_of(export.release)
    sizes = ", ".join(f"{split.name} {len(split.sentences):,}" for split in export.splits)
    return {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": TITLES[origin].replace(" ", "-"),
        "description": f"Lao sentences divided into words: {sizes}. README.md gives their limits and terms.",
        "version": ".".join([f"{VERSION}+rows", *(split.content for split in export.splits)]),
        "inLanguage": "lo",
        **_CREDIT[origin],
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": split.path,
                "contentUrl": split.path,
                "encodingFormat": _TABLES.get(export.format, "text/plain"),
                "sha256": sha256[split.path],
            }
            for split in export.splits
        ],
        "recordSet": [
            {
                "@type": "cr:RecordSet",
                "@id": split.name,
                "key": {"@id": f"{split.name}/id"},
                "field": [_field(column, split, export) for column in COLUMNS],
            }
            for split in export.splits
            if export.format in _TABLES
        ],
    }


def _field(column: Column, split: ExportedSplit, export: Export) -> dict[str, Any]:
    numbered = column.dtype == TAG and export.format == "parquet"
    labels = f" Numbered from 0: {', '.join(export.tagset)}." if numbered else ""
    return {
        "@type": "cr:Field",
        "@id": f"{split.name}/{column.name}",
        "description": column.meaning + labels,
        "dataType": "sc:Integer" if numbered or column.dtype == "int32" else "sc:Text",
        **({"isArray": True, "arrayShape": ",".join(["-1"] * column.depth)} if column.depth else {}),
        "source": {"fileObject": {"@id": split.path}, "extract": {"column": column.name}},
    }
