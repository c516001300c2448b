"""`tune`, as `pauchok` offers it."""

from typing import NamedTuple, Unpack

import pandas as pd

from pauchok.api.arguments import Names, Place, Work, plan_of, runner_of, spelt_out
from pauchok.engine.errors import checked_path
from pauchok.engine.plugins.specs import AnyPlayer, PlayerSpec
from pauchok.engine.studies.compare.pairs import public_columns
from pauchok.engine.studies.tune.tuning import Tuning


class Tuned(NamedTuple):
    player: AnyPlayer  # for `run`, `compare` or `play`
    values: dict[str, float]  # its weights, or the options that were tuned
    gain: pd.DataFrame  # over the starting player, as `compare` gives it


@spelt_out
def tune(
    player: PlayerSpec,
    *,
    variant: Place = None,
    suits: int | None = None,
    rules: Names = None,
    only: Names = None,
    generations: int | None = None,
    deals: int | None = None,
    budget: int | None = None,
    test_deals: int | None = None,
    seed: int = 0,
    **shared: Unpack[Work],
) -> Tuned:
    """Fit a player's weights or numeric options, as the `tune` command does.

    The starting values are kept unless fresh deals show a gain.
    With `out`, a TOML file, the tuned player is written there and tuning can be resumed.
    """
    plan = plan_of(
        shared, variants=variant, suits=suits, rules=rules, players=player, deals=deals, seed=seed
    )
    tuning = Tuning.of(plan, only, generations, budget, test_deals)
    out = shared.get("out")
    target = None if out is None else checked_path("out", out)
    with runner_of(shared, out=None) as runner:
        result = tuning.run(runner, target)
    return Tuned(result.player, result.values, public_columns(result.gain.pairs))
