"""The package's version, importable without reading package metadata."""

VERSION = "0.2.0"
