"""Bytes in and bytes out: decoding, limits, atomic writes, and escaping for each output format."""
