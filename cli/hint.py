"""`pauchok hint`"""

import logging
from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang
from pauchok.engine.errors import whole_number


@click.command(short_help="Recommend a move in a game in progress.")
@options.once(
    "--board", required=True, metavar="FILE", help="With ?? for unseen cards; - is standard input."
)
@options.encoding
@options.one_game
@click.option("--samples", metavar="N", help="Layouts to play out for each move. [up to 600]")
@options.seed
@options.jobs
@options.output_format()
@lang
def hint(samples: str | None, form: str, **flags: Any) -> None:
    """Recommend a move and the line that follows, and rank all moves by their chance of a win.

    It uses only what a person at the table sees.

    \b
    Example:
      pauchok deal 3 | pauchok hint --board -
    """
    from pauchok.cli import output
    from pauchok.cli.positions import find_start
    from pauchok.engine.game.position import names_hidden_cards, table_of
    from pauchok.engine.running.executors import checked_jobs
    from pauchok.engine.running.frames import records
    from pauchok.engine.studies.hint.advice import advise
    from pauchok.reports.hint_text import hint_text

    count = None if samples is None else whole_number("--samples", samples, 1, 100_000)
    seed, jobs = options.plan_from(flags).seed, checked_jobs(flags["jobs"])
    board = find_start(None, flags, unseen=True).position
    if names_hidden_cards(table_of(board)):
        logging.getLogger("pauchok").warning(
            "Note: the board names face-down or stock cards. The hint does not use them."
        )
    advice = advise(board, count, seed, jobs)
    if form == "json":
        output.show_json({"moves": records(advice.moves), "line": list(map(str, advice.line))})
    else:
        output.show(advice.moves, form, lambda: hint_text(board, advice))
