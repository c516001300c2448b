"""`pauchok imitate`"""

import logging
from pathlib import Path
from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


@click.command(short_help="Fit a model of people to a win rate or a log.")
@click.option("--win-rate", metavar="SHARE", help="The share of fair deals to win: 35% or 0.35.")
@click.option(
    "--games", multiple=True, metavar="FILE", help="A log: JSON Lines or a table. Repeat for more."
)
@click.option("--with-undo", is_flag=True, help="Fit to the log's games with undo, not the others.")
@click.option("--skip-bad", is_flag=True, help="Go on without the log's illegal games.")
@options.encoding
@options.one_game
@click.option("--deals", metavar="N", help="Games to match a rate on. [8,000 to 32,000]")
@options.seed
@options.workers
@options.once("--out", metavar="FILE", help="The player's .toml file. [imitation.toml]")
@options.output_format()
@lang
def imitate(win_rate: str | None, out: str | None, form: str, **flags: Any) -> None:
    """Write a `casual` player that wins a given share, or that plays like the people in a log.

    A log's results are matched on its own deals, so those may have been picked. Its moves, if it
    has any, are fitted too. The player is a model: it has not been checked against people.

    \b
    Examples:
      pauchok imitate --win-rate 35% --suits 1 --out ours.toml
      pauchok imitate --games site.csv --out ours.toml
    """
    import pandas as pd

    from pauchok.cli import output
    from pauchok.engine.studies.imitate.study import Imitator
    from pauchok.reports.imitate_text import cautions, imitation_text

    plan, target = options.plan_from(flags), Path(out or "imitation.toml")
    imitator = Imitator.of(
        plan, win_rate, flags["games"], target, flags["with_undo"], flags["skip_bad"]
    )
    with options.runner_from(flags) as runner:
        imitation = imitator.run(runner)
    output.note(f"Saved {target}")
    for caution in cautions(imitation) if form != "table" else ():
        logging.getLogger("pauchok").warning(caution)
    if form == "json":
        output.show_json(imitation.figures)
    else:
        output.show(pd.DataFrame([imitation.figures]), form, lambda: imitation_text(imitation))
