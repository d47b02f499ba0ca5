"""The corpus as a `datasets` dataset: loading, export, the card and publishing."""
