"""`pauchok run`"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang

if TYPE_CHECKING:
    import pandas as pd

    from pauchok.engine.running.plans import Plan
    from pauchok.engine.running.tasks import Play, Request


def _figures(
    plan: "Plan", requests: Sequence["Request[Play]"], summary: "pd.DataFrame"
) -> dict[str, Callable[[], Any]]:
    from pauchok.cli import output
    from pauchok.engine.studies.curves import curves_of

    bars = {"win-rates": lambda: output.rates_figure(summary, requests, plan.title)}
    if (curves := curves_of(plan.sweep, requests, summary)) is None:
        return bars

    def draw_curves() -> Any:
        from pauchok.reports.plots.curves import plot_curves

        return plot_curves(curves, plan.title)

    return {"sweep": draw_curves} | bars


def _text(summary: "pd.DataFrame", requests: Sequence["Request[Play]"], form: str) -> str:
    from pauchok.cli import output
    from pauchok.engine.running.tasks import legend_of
    from pauchok.reports.text import rates_table

    if form == "table":
        return rates_table(summary)
    from pauchok.reports.papers import rates_for_paper

    return rates_for_paper(output.with_population(summary, requests), legend_of(requests), form)


@click.command(short_help="Play many deals, and give each player's win rate.")
@click.argument("experiment", required=False, metavar="[EXPERIMENT.toml]")
@options.games
@options.players
@options.deals
@click.option("--precision", metavar="0.5%", help="Play until each interval's half-width is this.")
@options.luck
@options.workers
@options.out
@options.plots
@lang
@options.paper_format
def run(experiment: str | None, precision: str | None, form: str, **flags: Any) -> None:
    """Play variants × suits × players × deals, and give win rates with 95% Wilson intervals.

    The player is `planner` unless one is named. Flags override an experiment file. With
    --precision, --deals is the most to play. A file's [sweep] also gives the moves of a won game.

    \b
    Examples:
      pauchok run --deals 2000 --player random,greedy,planner --out results
      pauchok run --variant spidike --rule mixed-runs --precision 1%
    """
    from pauchok.cli import output
    from pauchok.engine.studies.rates import parse_share, rate_requests, win_rates

    half_width = None if precision is None else parse_share("--precision", precision)
    plan = options.plan_from(flags, experiment)
    requests = rate_requests(plan, half_width)
    with options.runner_from(flags) as runner:
        output.check_plot_file(flags)
        summary = win_rates(runner, requests, half_width)
        if plan.sweep:
            output.save_table(flags, "sweep", summary)
        else:
            del summary["moves"]
        output.show(summary, form, lambda: _text(summary, requests, form))
        output.save_summary(flags)
        if requests[0].task.with_luck:
            output.save_table(flags, "adjusted", summary.drop(columns="moves", errors="ignore"))
        output.save_figures(flags, _figures(plan, requests, summary))
