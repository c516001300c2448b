"""`pauchok run`"""

from typing import Any

import click

from pauchok.cli import options


@click.command(short_help="Play many deals, and give each player's win rate.")
@click.argument("experiment", required=False, metavar="[EXPERIMENT.toml]")
@options.games
@options.players
@options.deals
@click.option("--precision", metavar="0.5%", help="Play until each interval's half-width is this.")
@options.workers
@options.out
@options.plots
@options.output_format()
def run(experiment: str | None, precision: str | None, form: str, **flags: Any) -> None:
    """Play variants × suits × players × deals, and give win rates with 95% Wilson intervals.

    The player is `planner` unless one is named. Flags override an experiment file. With
    --precision, --deals is the most to play.

    \b
    Examples:
      pauchok run --deals 2000 --player random,greedy,planner --out results
      pauchok run --variant spidike --rule mixed-runs --precision 1%
    """
    from pauchok.cli import output
    from pauchok.engine.game.deals import DEFAULT_DEALS, MOST_DEALS
    from pauchok.engine.running.plans import read_plan
    from pauchok.engine.studies.compare.stopping import parse_share, to_precision
    from pauchok.reports.text import rates_table

    plan = options.plan_from(flags)
    plan = plan if experiment is None else read_plan(experiment).overridden_by(plan)
    half_width = None if precision is None else parse_share("--precision", precision)
    requests = plan.plays(DEFAULT_DEALS if half_width is None else MOST_DEALS)
    with options.runner_from(flags) as runner:
        output.check_plot_file(flags)
        summary = (
            to_precision(runner, requests, half_width) if half_width else runner.summary(requests)
        )
        output.show(summary, form, lambda: rates_table(summary))
        output.save_summary(flags)
        output.save_figures(flags, {"win-rates": lambda: output.rates_figure(summary)})
