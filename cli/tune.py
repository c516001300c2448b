"""`pauchok tune`"""

import re
from pathlib import Path
from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


def _destination(out: str | None, name: str, ending: str) -> tuple[Path, str | None]:
    """The tuned player's file, and the results folder that holds it, if any."""
    if out is None:
        return Path(re.sub(r"[^\w.-]+", "-", name).strip("-.")[:100] + f"-tuned{ending}"), None
    is_file = out.lower().endswith((".toml", ".npz"))
    return (Path(out), None) if is_file else (Path(out, f"tuned{ending}"), out)


@click.command(short_help="Fit a player's weights, options or network.")
@click.argument("file", required=False, metavar="[PLAYER]")
@click.option("--player", metavar="SPEC", help="The player, if it is not given as the argument.")
@options.one_game
@click.option(
    "--generations", metavar="N", help="Of 16 trials each, or of self-play. [60 of trials]"
)
@click.option("--deals", metavar="N", help="In a generation. [1000, fewer if slow; expert 160]")
@click.option("--budget", metavar="N", help="Positions in training. [100; expert 250 or 300]")
@click.option("--only", multiple=True, metavar="NAME", help="Change these alone. [all]")
@click.option("--test-deals", metavar="N", help="To measure the gain. [5000; fewer if slow]")
@click.option("--time-limit", metavar="SECONDS", help="For training a network, in all. [720]")
@options.seed
@options.workers
@click.option(
    "--out", metavar="PATH", help="A .toml file (.npz for expert), or a folder. [NAME-tuned.toml]"
)
@options.output_format()
@lang
def tune(file: str | None, player: str | None, form: str, **flags: Any) -> None:
    """Fit a player's weights by CMA-ES on training deals, and measure the gain on other deals.

    The starting weights are kept unless fresh deals show a gain. A Python player's numeric
    options are fitted likewise. The same command resumes, also with more --generations.

    For expert it trains a network by self-play, which needs pauchok[train]. The file is a player,
    and can judge reviews. The same command resumes, also with a longer --time-limit.

    \b
    Example:
      pauchok tune my.toml --variant spidike --out my-tuned.toml
      pauchok tune planner --variant my-game.toml
      pauchok tune mine.py:Mine --only caution
      pauchok tune expert --variant my-game.toml --out mine.npz
    """
    from pauchok.cli import output
    from pauchok.engine.studies.compare.pairs import COMPARISON_COLUMNS
    from pauchok.engine.studies.tune.choice import tuning_of
    from pauchok.reports.tune_text import tuning_text

    plan = options.plan_from(flags | {"players": [spec for spec in (file, player) if spec]})
    settings = ("only", "generations", "budget", "test_deals", "time_limit")
    tuning = tuning_of(plan, *(flags[name] for name in settings))
    target, folder = _destination(flags["out"], tuning.player.name, tuning.ending)
    with options.runner_from(flags | {"out": folder}) as runner:
        result = tuning.run(runner, target)
    output.note(f"Saved {target}")
    if result.kept_start and form != "table":
        output.note(tuning_text(result))
    output.show(result.gain.pairs[COMPARISON_COLUMNS], form, lambda: tuning_text(result))
