"""The operator's commands, run in this process, as starting Python takes far longer than any of them."""

import io
from contextlib import redirect_stderr, redirect_stdout

from terrasweep.cli import main


def _run(arguments):
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            main(list(map(str, arguments)))
        except SystemExit as ending:
            return ending.code, output.getvalue(), errors.getvalue()
    raise AssertionError("the command gave no exit status")


def output_of(*arguments):
    status, output, errors = _run(arguments)
    assert (status, errors) == (0, ""), errors
    return output


def failure_of(*arguments):
    """The one sentence that the command fails with."""
    status, output, errors = _run(arguments)
    assert (status, output) == (1, ""), errors
    assert errors.endswith(".\n"), errors
    assert errors.count("\n") == 1, errors
    return errors
