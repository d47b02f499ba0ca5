"""Bytes in and bytes out: decoding, limits, atomic writes, and the escaping and padding of output."""
