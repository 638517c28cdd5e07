"""The `terrasweep` command. Each command imports what it needs, so that `--help` is instant."""

import io
import sys

import typer

from terrasweep.cli import land, operator, saves, serving
from terrasweep.errors import TerrasweepError

app = typer.Typer(
    help="Minesweeper on the whole Earth.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _group in (serving, saves, operator, land):
    app.add_typer(_group.commands)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may have no code for × or for a player's name.
    try:
        app(arguments, prog_name="terrasweep")
    except TerrasweepError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
