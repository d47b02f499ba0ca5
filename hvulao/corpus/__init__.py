"""The corpus: its models, its files, and the alignment and repair between the two."""
