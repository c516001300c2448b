"""`pauchok solve`"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang
from pauchok.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from pauchok.engine.formats.starts import Start
    from pauchok.engine.running.tasks import Solve


def _solve_board(start: "Start", flags: options.Flags, task: "Solve") -> "pd.DataFrame":
    from pauchok.engine.studies.winnable import solve_position

    if flags["out"] or flags["scheduler"]:
        raise InputError("a board is solved here and not stored. Leave out --out and --scheduler.")
    return solve_position(task, start.position)


def _solve_deal(start: "Start", flags: options.Flags, task: "Solve") -> "pd.DataFrame":
    from pauchok.cli import output
    from pauchok.engine.game.deals import Origin, OwnDeals
    from pauchok.engine.running.tasks import Request
    from pauchok.engine.storage.populations import ONE_BY_ONE
    from pauchok.engine.studies.winnable import solve_deals

    deals = start.deals
    if start.number is not None:  # a deal that a user chose must not count as a fair shuffle
        deals = replace(OwnDeals.numbered(task.game, [start.number]), origin=Origin(ONE_BY_ONE))
    with options.runner_from(flags) as runner:
        (row,) = solve_deals(runner, [Request(task, deals)])
        output.save_summary(flags)
    return row.astype(object).assign(deal=start.number, label=start.label)


def _solve_many(flags: options.Flags, form: str) -> None:
    import pandas as pd

    from pauchok.cli import output
    from pauchok.engine.running.frames import summary
    from pauchok.engine.running.given_deals import with_repeats
    from pauchok.engine.studies.winnable import note_time_limit, solve_deals
    from pauchok.reports.text import ceiling_table

    requests = options.plan_from(flags).solves(flags["budget"], flags["short"], flags["time_limit"])
    with options.runner_from(flags) as runner:
        output.check_plot_file(flags)
        if form == "table":
            shares = rows = runner.summary(requests)
        else:
            frames = solve_deals(runner, requests)
            shares = summary(pd.concat(frames))
            listed = map(with_repeats, frames, (request.deals for request in requests))
            rows = pd.concat(listed, ignore_index=True)
        note_time_limit(requests[0].task)
        output.show(rows, form, lambda: ceiling_table(shares))
        output.save_summary(flags)
        output.save_figures(flags, {"winnable": lambda: output.rates_figure(shares, requests)})


@click.command(short_help="Settle which deals can be won, with every card known.")
@click.argument("number", required=False, metavar="[N]")
@options.games
@options.board
@options.deals
@click.option("--budget", metavar="N", help="Positions a deal. [10,000,000]")
@click.option(
    "--time-limit",
    metavar="SECONDS",
    help="Give up on a deal after so long. The results then depend on the machine.",
)
@click.option("--short", is_flag=True, help="Spend more on finding a shorter solution.")
@options.workers
@options.out
@options.plots
@options.one_game_format
@lang
def solve(number: str | None, form: str, **flags: Any) -> None:
    """Search deal N, a board or a range of deals with every card known.

    A verdict is winnable (with a solution), unwinnable (by an exhaustive search) or unknown. One
    deal or board is two-suit Spiderette unless told otherwise. Run again with the same --out and
    a larger --budget to work on the unknown deals alone.

    \b
    Examples:
      pauchok solve 1 --suits 4
      pauchok solve 1 --short
      pauchok solve --variant spidike --deals 100 --out results
    """
    from pauchok.cli import output
    from pauchok.cli.positions import find_start
    from pauchok.engine.game.position import game_of
    from pauchok.engine.running.frames import records
    from pauchok.engine.running.plans import solve_task
    from pauchok.engine.studies.winnable import note_time_limit
    from pauchok.reports.steps import solution_html, solution_text

    if number is None and flags["board"] is None:
        if form == "html":
            raise InputError("a page shows one solution. Name a deal or a --board.")
        _solve_many(flags, form)
        return
    if flags["deals"] or flags["first_deal"] or flags["plot"]:
        raise InputError(
            "--deals, --first-deal and --plot are for a range. Leave them out for one deal."
        )
    start = find_start(number, flags)
    task = solve_task(game_of(start.position), flags["budget"], flags["short"], flags["time_limit"])
    row = (_solve_board if number is None else _solve_deal)(start, flags, task)
    note_time_limit(task)
    (verdict,) = records(row)
    if form == "html":
        click.echo(solution_html(start.position, verdict))
    else:
        output.show(row, form, lambda: solution_text(start.position, verdict))
