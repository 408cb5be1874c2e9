"""`zerosum convert`: a game in another format."""

import click

from zerosum.cli.options import GameCommand, Source, game_argument
from zerosum.cli.output import note


@click.command(cls=GameCommand)
@game_argument()
@click.argument("out")
@click.option("--force", is_flag=True, help="Overwrite OUT if it exists.")
@click.option("--tree", is_flag=True, help="Bare nested lists are a tree, not a matrix.")
def command(source: Source, out: str, force: bool, tree: bool) -> None:
    """Write a game in another format.

    OUT's extension chooses it: .csv, .tsv, .txt, .json, .xlsx, .md, .tex, .npy, .nfg or .efg.
    """
    from zerosum.loading import save

    for line in save(source.load(tree=tree), out, force=force):
        note(f"Note: {line}")
    note(f"Wrote {out}.")
