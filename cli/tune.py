"""`pauchok tune`"""

import re
from pathlib import Path
from typing import Any

import click

from pauchok.cli import options
from pauchok.engine.errors import InputError, whole_number


def _destination(out: str | None, name: str) -> tuple[Path, str | None]:
    """The tuned player's file, and the results folder that holds it, if any."""
    if out is None:
        return Path(re.sub(r"[^\w.-]+", "-", name).strip("-.")[:100] + "-tuned.toml"), None
    return (Path(out), None) if out.lower().endswith(".toml") else (Path(out, "tuned.toml"), out)


@click.command(short_help="Fit a TOML player's weights.")
@click.argument("file", required=False, metavar="[PLAYER.toml]")
@click.option("--player", metavar="SPEC", help="The player, if it is not given as the argument.")
@options.one_game
@click.option("--generations", metavar="N", default="60", help="Of 16 trials each. [60]")
@click.option("--deals", metavar="N", help="Deals in a generation. [1000; fewer in slow games]")
@click.option("--budget", metavar="N", default="100", help="The most positions in training. [100]")
@click.option("--only", multiple=True, metavar="WEIGHT", help="Change these weights alone. [all]")
@click.option("--test-deals", metavar="N", help="To measure the gain. [5000; fewer in slow games]")
@options.seed
@options.workers
@click.option(
    "--out", metavar="PATH", help="A .toml file, or a folder for tuned.toml. [NAME-tuned.toml]"
)
@options.output_format()
def tune(file: str | None, player: str | None, form: str, **flags: Any) -> None:
    """Fit a player's weights by CMA-ES on training deals, and measure the gain on other deals.

    The same command resumes, also with more --generations.

    \b
    Example:
      pauchok tune my.toml --variant spidike --out my-tuned.toml
      pauchok tune planner --variant my-game.toml
    """
    from pauchok.cli import output
    from pauchok.cli.positions import game_choice
    from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
    from pauchok.engine.game.variants import split_names
    from pauchok.engine.players.options import LARGEST_BUDGET
    from pauchok.engine.players.specs import parse_player
    from pauchok.engine.studies.compare.pairs import COMPARISON_COLUMNS
    from pauchok.engine.studies.tune.sizes import TEST_DEALS_PER_DEAL, usual_deals
    from pauchok.engine.studies.tune.tuning import Tuning, player_text, tunable
    from pauchok.engine.writing import check_output_file, write_text
    from pauchok.reports.comparison_text import gain_text

    spec = file or player
    if spec is None or (file and player):
        raise InputError("name one player to tune, as in: pauchok tune my.toml")
    game = game_choice(flags).one_game()
    usual = {"deals": usual_deals(game), "test_deals": TEST_DEALS_PER_DEAL * usual_deals(game)}
    given = usual | {name: value for name, value in flags.items() if value is not None}
    limits = {
        "generations": 10**5,
        "deals": 10**6,
        "budget": LARGEST_BUDGET,
        "test_deals": FIRST_TRAINING_DEAL - 1,
    }
    count = {
        name: whole_number(f"--{name.replace('_', '-')}", given[name], 1, most)
        for name, most in limits.items()
    }
    start, seed = tunable(parse_player(spec)), options.plan_from(flags).seed
    only = [name.lower().replace("-", "_") for name in split_names(flags["only"])]
    tuning = Tuning(start, game, only, count["deals"], count["budget"], seed)
    target, folder = _destination(flags["out"], start.name)
    record = target.with_suffix(".progress.json")
    with options.runner_from(flags | {"out": folder}) as runner:
        check_output_file(target, (".toml",))
        tuning.check_output(target, record)
        tuned = tuning.run(runner, count["generations"], record)
        write_text(target, player_text(tuned))
        output.note(f"Saved {target}")
        gain = tuning.gain(runner, tuned, count["test_deals"])
    output.show(gain.pairs[COMPARISON_COLUMNS], form, lambda: gain_text(gain))
