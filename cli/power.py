"""`pauchok power`"""

from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


@click.command(short_help="Say how many deals would show a gap between players.")
@click.argument("sources", nargs=-1, metavar="[DIR | PLAYER]...")
@click.option("--gap", required=True, metavar="2%", help="The difference in win rate to show.")
@click.option("--power", "chance", metavar="80%", help="The chance of showing it. [80%]")
@click.option("--comparisons", metavar="N", help="Tests that share the 5%. [1, or the pilot's]")
@click.option("--win-rate", metavar="30%", help="The weaker player's, if there is no pilot.")
@click.option("--discordant", metavar="20%", help="The deals that one player wins alone, if known.")
@options.against
@options.games
@options.players
@click.option("--deals", metavar="N", help="How many deals the pilot plays. [200]")
@options.workers
@lang
@options.output_format()
def power(sources: tuple[str, ...], gap: str, chance: str | None, form: str, **flags: Any) -> None:
    """Say how many deals `compare` needs to show a gap in win rate.

    That depends on how often the two players' results differ. Name players to measure it in a
    short pilot, or a folder to read it from. Otherwise their results are taken to be independent.

    \b
    Examples:
      pauchok power --gap 2% --win-rate 30%
      pauchok power planner planner:budget=500 --gap 1% --variant spidike
      pauchok power results --gap 1% --against greedy --power 90%
    """
    from pauchok.api.papers import deals_needed
    from pauchok.cli import output
    from pauchok.engine.studies.compare.power import PowerGoal

    folders = options.take_players_from(sources, flags)
    needed, text = deals_needed(
        PowerGoal.of(gap, chance, flags["comparisons"]),
        folders or None,
        options.plan_from(flags),
        options.runner_from(flags),
        **{name: flags[name] for name in ("against", "discordant", "win_rate")},
    )
    output.show(needed, form, lambda: text)
