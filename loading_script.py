"""Build the folder that `datasets.load_dataset` opens: `datasets` 4 and later run no loading scripts."""

import argparse
import logging
from pathlib import Path

from hvulao.corpus.locate import find_release
from hvulao.errors import HvulaoError
from hvulao.files.escaping import visible
from hvulao.hub.checkout import link
from hvulao.hub.export import export

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new folder, or an earlier export")
    parser.add_argument("release", metavar="RELEASE", nargs="?", help="default: HVULAO_DATA, or the download")
    parser.add_argument("--link", action="store_true", help="point this checkout's hvulao/ folder at DIR")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hvulao").setLevel(logging.INFO)
    try:
        contents = export(find_release(arguments.release), arguments.folder)
        if arguments.link:
            link(Path(__file__).with_name("hvulao"), contents, arguments.folder)
    except HvulaoError as error:
        parser.exit(error.exit_status, f"error: {visible(str(error))}\n")
    print(arguments.folder)
