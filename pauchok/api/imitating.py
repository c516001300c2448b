"""`imitate`, as `pauchok` offers it."""

from typing import Unpack

from pauchok.api.arguments import Names, Place, Places, Work, plan_of, runner_of, spelt_out
from pauchok.engine.errors import checked_path
from pauchok.engine.studies.imitate.study import Imitation, Imitator
from pauchok.engine.studies.review.subjects import log_files


@spelt_out
def imitate(
    win_rate: float | str | None = None,
    *,
    games: Places = None,
    variant: Place = None,
    suits: int | None = None,
    rules: Names = None,
    with_undo: bool = False,
    skip_bad: bool = False,
    encoding: str | None = None,
    deals: int | None = None,
    seed: int = 0,
    **shared: Unpack[Work],
) -> Imitation:
    """Fit `casual`, a model of people, to a win rate or to a log of `games`.

    The result has the `player`, and the `figures` that the `imitate` command prints.
    With `out`, a TOML file, the player is written there.
    """
    plan = plan_of(
        shared,
        variants=variant,
        suits=suits,
        rules=rules,
        encoding=encoding,
        deals=deals,
        seed=seed,
    )
    out = shared.get("out")
    target = None if out is None else checked_path("out", out)
    imitator = Imitator.of(plan, win_rate, log_files(games), target, with_undo, skip_bad)
    with runner_of(shared, out=None) as runner:
        return imitator.run(runner)
