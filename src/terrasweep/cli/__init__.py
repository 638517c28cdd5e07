"""The `terrasweep` command. Each command imports what it needs, so that `--help` is instant."""

import io
import sys
from collections import Counter
from typing import Any

import typer
from typer.core import TyperGroup

from terrasweep.cli import land, operator, saves, serving
from terrasweep.errors import BadInputError, TerrasweepError


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        """Refuses an option that takes one value and is given twice. The parser would keep the last, and not say so."""
        name, command, arguments = super().resolve_command(ctx, args)
        if command is not None:
            context = command.context_class(command, ctx, name, resilient_parsing=True)
            _, _, given = command.make_parser(context).parse_args(list(arguments))
            for option, count in Counter(given).items():
                if count > 1 and not option.multiple and not getattr(option, "is_flag", False):
                    raise BadInputError(f"Give {option.opts[0]} only once: it takes one value.")
        return name, command, arguments


app = typer.Typer(
    cls=_Commands,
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
