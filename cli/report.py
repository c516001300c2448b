"""`pauchok report`"""

import shlex
from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang

# The options that the page shows. The others change only how fast it runs, or its language.
_SHAPING = (
    *("thorough", "no_rule_changes", "variants", "suits", "rules", "players", "undos"),
    *("deals", "first_deal", "deals_from", "encoding", "seed", "budget", "out"),
)


def _command(flags: options.Flags) -> str:
    from pauchok.reporting import without_folders

    spellings = {option.name: option.opts[0] for option in report.params}
    words = ["pauchok", "report"]
    for name in _SHAPING:
        values = flags[name] if isinstance(flags[name], tuple) else [flags[name]]
        for value in filter(None, values):
            words += (
                [spellings[name]] if value is True else [spellings[name], without_folders(value)]
            )
    return shlex.join(words)


@click.command(short_help="Write the difficulty report.")
@click.argument("folder", required=False, metavar="[DIR]")
@options.out
@click.option("--thorough", is_flag=True, help="About ten times the deals, and the time.")
@click.option("--no-rule-changes", is_flag=True, help="Leave out the section on other rules.")
@options.games
@options.players
@options.deals
@click.option("--budget", metavar="N", help="The solver's positions for each deal. [300,000]")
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
    from pauchok.cli import output
    from pauchok.engine.studies.difficulty.plan import Scope
    from pauchok.reporting import make_report

    command = _command(flags)
    flags["out"] = flags["out"] or folder
    plan, runner = options.plan_from(flags), options.runner_from(flags)
    scope = Scope(flags["thorough"], flags["budget"], not flags["no_rule_changes"])
    page = make_report(runner, folder, plan, scope, command)
    output.save_summary(flags)
    click.echo(page)
