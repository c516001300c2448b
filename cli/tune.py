"""`pauchok tune`"""

import re
from pathlib import Path
from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


def _destination(out: str | None, name: str) -> tuple[Path, str | None]:
    """The tuned player's file, and the results folder that holds it, if any."""
    if out is None:
        return Path(re.sub(r"[^\w.-]+", "-", name).strip("-.")[:100] + "-tuned.toml"), None
    return (Path(out), None) if out.lower().endswith(".toml") else (Path(out, "tuned.toml"), out)


@click.command(short_help="Fit a player's weights or numeric options.")
@click.argument("file", required=False, metavar="[PLAYER]")
@click.option("--player", metavar="SPEC", help="The player, if it is not given as the argument.")
@options.one_game
@click.option("--generations", metavar="N", help="Of 16 trials each. [60]")
@click.option("--deals", metavar="N", help="Deals in a generation. [1000; fewer if slow]")
@click.option("--budget", metavar="N", help="The most positions in training. [100]")
@click.option("--only", multiple=True, metavar="NAME", help="Change these alone. [all]")
@click.option("--test-deals", metavar="N", help="To measure the gain. [5000; fewer if slow]")
@options.seed
@options.workers
@click.option(
    "--out", metavar="PATH", help="A .toml file, or a folder for tuned.toml. [NAME-tuned.toml]"
)
@options.output_format()
@lang
def tune(file: str | None, player: str | None, form: str, **flags: Any) -> None:
    """Fit a player's weights by CMA-ES on training deals, and measure the gain on other deals.

    The starting weights are kept unless fresh deals show a gain. A Python player's numeric
    options are fitted likewise. The same command resumes, also with more --generations.

    \b
    Example:
      pauchok tune my.toml --variant spidike --out my-tuned.toml
      pauchok tune planner --variant my-game.toml
      pauchok tune mine.py:Mine --only caution
    """
    from pauchok.cli import output
    from pauchok.engine.studies.compare.pairs import COMPARISON_COLUMNS
    from pauchok.engine.studies.tune.tuning import Tuning
    from pauchok.reports.tune_text import tuning_text

    plan = options.plan_from(flags | {"players": [spec for spec in (file, player) if spec]})
    tuning = Tuning.of(
        plan, flags["only"], flags["generations"], flags["budget"], flags["test_deals"]
    )
    target, folder = _destination(flags["out"], tuning.subject.player.name)
    with options.runner_from(flags | {"out": folder}) as runner:
        result = tuning.run(runner, target)
    output.note(f"Saved {target}")
    if result.kept_start and form != "table":
        output.note(tuning_text(result))
    output.show(result.gain.pairs[COMPARISON_COLUMNS], form, lambda: tuning_text(result))
