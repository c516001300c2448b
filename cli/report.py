"""`pauchok report`"""

from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang

_NOT_SHAPING = ("jobs", "scheduler", "quiet", "lang")  # the page is the same without these


@click.command(short_help="Write the difficulty report.")
@click.argument("folder", required=False, metavar="[DIR]")
@options.out
@click.option("--thorough", is_flag=True, help="About ten times the deals, and the time.")
@click.option("--no-rule-changes", is_flag=True, help="Leave out the section on other rules.")
@options.games
@options.players
@options.deals
@click.option("--budget", metavar="N", help="The solver's positions for each deal.")
@lang
@options.workers
def report(folder: str | None, **flags: Any) -> None:
    """Write a one-page report with its figures, tables and cards for a site.

    With --out it plays what it needs and reuses what is stored there; --deals is the most that any
    section uses, and --player adds to the built-in players. Given DIR, it reports on the run
    stored there and plays nothing. It names a person from a log only if --player does.

    \b
    Examples:
      pauchok report --out report
      pauchok report report --lang ru
      pauchok report results
    """
    from pauchok.api.reporting import make_report
    from pauchok.cli import output
    from pauchok.engine.studies.difficulty.plan import Scope

    command = options.typed_command(leaving_out=_NOT_SHAPING)
    flags["out"] = flags["out"] or folder
    plan, runner = options.plan_from(flags), options.runner_from(flags)
    scope = Scope(flags["thorough"], flags["budget"], not flags["no_rule_changes"])
    page = make_report(runner, folder, plan, scope, command)
    output.save_summary(flags)
    click.echo(page)
