"""`pauchok verify`"""

from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang

_FAULT_FOUND, _NOT_ALL_CHECKED = 1, 3


@click.command(short_help="Play a sample of stored results again, and say whether it matches.")
@click.argument("folder", metavar="DIR")
@click.option("--sample", metavar="N", help="Rows of each series to make again. [20]")
@click.option(
    "--player",
    "players",
    multiple=True,
    metavar="SPEC",
    help="A stored player that has code or a network of its own. Only these are loaded.",
)
@options.workers
@lang
@options.output_format()
def verify(folder: str, sample: str | None, form: str, **flags: Any) -> None:
    """Show how a folder was made, and play a sample of each of its series again.

    It changes nothing, and runs no code that you do not name. The exit status is 0 if every series
    matches, 1 if one differs or lacks rows, and otherwise 3 if one could not be checked.

    \b
    Examples:
      pauchok verify results
      pauchok verify results --player mine.py:Mine --sample 200
    """
    from pauchok.cli import output
    from pauchok.engine.storage.reader import Stored
    from pauchok.engine.studies.verify.checks import Outcome, verify_folder
    from pauchok.reports.verify_text import checks_frame, verification_text

    stored, plan = Stored(folder), options.plan_from(flags)
    found = verify_folder(stored, plan, sample, options.runner_from(flags))
    output.show(checks_frame(found), form, lambda: verification_text(found))
    if faults := {check.outcome for check in found.checks} - {Outcome.MATCHES}:
        status = _NOT_ALL_CHECKED if faults == {Outcome.NOT_CHECKED} else _FAULT_FOUND
        click.get_current_context().exit(status)
