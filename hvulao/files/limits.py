"""Limits on input. Each is far above real use, and input past it is refused before any costly work."""

MAX_FILE_BYTES = 512 * 2**20
"""For files that are read whole. Streamed text has no limit but that on its lines."""

MAX_LINE_CHARACTERS = 2**24
"""For lines of text. A JSON file may be one line of any length."""

MAX_JSON_DEPTH = 64
