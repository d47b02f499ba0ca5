"""Where downloads and built data are kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """`HVULAO_CACHE`, or the platform's usual place."""
    return Path(os.environ.get("HVULAO_CACHE") or platformdirs.user_cache_path("hvulao"))
