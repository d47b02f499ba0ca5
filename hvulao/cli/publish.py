"""`hvulao publish`."""

import logging
import sys
import tempfile
from pathlib import Path

import click

from hvulao.cli.options import note_option, release_argument, tagset_option
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset


@click.command()
@click.argument("repo_id")
@release_argument
@click.option("--public", is_flag=True, help="Make a new repository public. An existing one stays as it is.")
@click.option("--tag", metavar="NAME", help="Mark this version, as in v1.0.")
@click.option("--dry-run", is_flag=True, help="List what would be uploaded, without contacting the Hub.")
@tagset_option
@note_option
def command(
    repo_id: str,
    release: Release,
    public: bool,
    tag: str | None,
    dry_run: bool,
    tagset: Tagset,
    note: str | None,
) -> None:
    """Upload the repaired corpus and its card to the Hugging Face Hub, in one commit.

    REPO_ID is OWNER/NAME. The token comes from HF_TOKEN or `hf auth login`.
    """
    from huggingface_hub.utils.tqdm import disable_progress_bars

    from hvulao.hub.export import export
    from hvulao.hub.publishing import check_names, checked_files, find_token, limit_waiting, upload

    check_names(repo_id, tag)
    token = None if dry_run else find_token()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "export")
        contents = export(release, folder, tagset=tagset, note=note)
        files = checked_files(contents, folder)
        rows = {split.path: f", {len(split.sentences):,} rows" for split in contents.splits}
        plan = f"{'public' if public else 'private'} if new" + (f", tagged {tag}" if tag else "")
        click.echo(f"{'Would upload' if dry_run else 'Uploading'} to {repo_id} ({plan}):")
        for path, file in files.items():
            click.echo(f"  {path} ({file.stat().st_size:,} bytes{rows.get(path, '')})")
        if token:
            limit_waiting()
            if not sys.stderr.isatty():
                disable_progress_bars()
            # The client logs two lines for each retry, which would bury the cause.
            logging.getLogger("huggingface_hub.utils._http").setLevel(logging.ERROR)
            click.echo(f"Published {upload(files, repo_id, token, public=public, tag=tag)}")
