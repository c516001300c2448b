"""`tune`, as `pauchok` offers it."""

from typing import NamedTuple, Unpack

import pandas as pd

from pauchok.api.arguments import Names, Place, Work, plan_of, runner_of, spelt_out
from pauchok.engine.errors import checked_path
from pauchok.engine.plugins.specs import AnyPlayer, PlayerSpec
from pauchok.engine.studies.compare.pairs import public_columns
from pauchok.engine.studies.tune.choice import tuning_of


class Tuned(NamedTuple):
    player: AnyPlayer  # for `run`, `compare` or `play`
    values: dict[str, float]  # its weights, or the options that were tuned; none for a network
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
    time_limit: float | None = None,
    seed: int = 0,
    **shared: Unpack[Work],
) -> Tuned:
    """Fit a player's weights or numeric options, or train the expert's network, as `tune` does.

    Starting weights and options are kept unless fresh deals show a gain. With `out`, a `.toml`
    file or for a network an `.npz`, the tuned player is written there and tuning can be resumed.
    """
    plan = plan_of(
        shared, variants=variant, suits=suits, rules=rules, players=player, deals=deals, seed=seed
    )
    tuning = tuning_of(plan, only, generations, budget, test_deals, time_limit)
    out = shared.get("out")
    target = None if out is None else checked_path("out", out)
    with runner_of(shared, out=None) as runner:
        result = tuning.run(runner, target)
    return Tuned(result.player, result.values, public_columns(result.gain.pairs))
