"""`pauchok record`"""

from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


@click.command(short_help="Write games as Parquet, a row for each move, to learn from.")
@options.one_game
@options.players
@click.option("--deals", metavar="N", help="How many deals. [1000]")
@click.option("--first-deal", metavar="K", help="Where the range of deals starts. [1,000,000,001]")
@options.deals_from
@options.once("--out", metavar="FILE", required=True, help="A .parquet file that does not exist.")
@options.workers
@lang
@options.output_format("table", "table", "json")
def record(form: str, **flags: Any) -> None:
    """Write each move with the observation, the mask, the result and the player's scores.

    The player is `planner` unless one is named, and the deals are training deals.

    \b
    Example:
      pauchok record --player expert --suits 1 --deals 5000 --out expert.parquet
    """
    from pauchok.cli import output
    from pauchok.engine.studies.recording import record_games
    from pauchok.reports.recording_text import recording_text

    runner = options.runner_from(flags | {"out": None})
    written = record_games(options.plan_from(flags), runner, flags["out"])
    if form == "json":
        output.show_json(written._asdict() | {"path": str(written.path)})
    else:
        click.echo(recording_text(written))
