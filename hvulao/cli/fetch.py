"""`hvulao fetch`."""

import click

from hvulao.corpus.download import fetch


@click.command()
def command() -> None:
    """Download the pinned release into the cache, and print its folder.

    Files that are already there and sound are not downloaded again. HVULAO_CACHE moves the cache, and
    HVULAO_MIRROR names another server.
    """
    click.echo(fetch())
