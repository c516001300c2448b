"""`run`, `solve`, `compare` and `load`, as `pauchok` offers them."""

from pathlib import Path
from typing import Unpack

import msgspec
import pandas as pd

from pauchok.api.arguments import (
    Place,
    Players,
    PlayingWithLuck,
    Suits,
    Variants,
    WorkOnDeals,
    plan_of,
    runner_of,
    spelt_out,
)
from pauchok.engine.errors import InputError, checked_path, unknown_name
from pauchok.engine.game.position import Position, Tableau
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.plugins.specs import PlayerSpec
from pauchok.engine.running.frames import GAME_COLUMNS, PUBLIC_COLUMNS, has_luck, to_frame
from pauchok.engine.running.given_deals import checked_position, numbered_as_given
from pauchok.engine.storage.populations import POPULATION
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import MAIN_TABLES
from pauchok.engine.studies.compare.contests import Contest, all_pairs, checked_margin
from pauchok.engine.studies.compare.pairs import public_columns
from pauchok.engine.studies.compare.stored import DESIGNS, compare_results
from pauchok.engine.studies.rates import games_played, parse_share, rate_requests
from pauchok.engine.studies.winnable import note_time_limit, solve_deals


@spelt_out
def run(
    variants: Variants = None,
    suits: Suits = None,
    players: Players = None,
    *,
    undos: int = 0,
    precision: float | str | None = None,
    **shared: Unpack[PlayingWithLuck],
) -> pd.DataFrame:
    """Play variants × suits × players × deals, and return one row a game.

    The arguments and their defaults are those of the `run` command.
    A player may also be a class or an instance, `players` a dict of names to players, and `deals`
    a list of deal numbers or positions.
    With `adjust_luck` each game has its `luck`, which `summary` and `compare` can take out.
    """
    plan = plan_of(shared, variants=variants, suits=suits, players=players, undos=undos)
    half_width = None if precision is None else parse_share("precision", precision)
    requests = rate_requests(plan, half_width)
    with runner_of(shared) as runner:
        games = numbered_as_given(games_played(runner, requests, half_width), plan.given)
    return games[[*GAME_COLUMNS, "luck"] if plan.adjust_luck else GAME_COLUMNS]


@spelt_out
def solve(
    variants: Variants | Position = None,
    suits: Suits = None,
    *,
    budget: int | None = None,
    short: bool = False,
    time_limit: float | None = None,
    **shared: Unpack[WorkOnDeals],
) -> pd.DataFrame:
    """Search each deal with every card known, and return one row a deal with its verdict.

    `solve(position)` is short for `solve(deals=[position])`. `short` spends more on a shorter
    solution. `time_limit` is in seconds a deal, and adds the column `timed_out`.
    """
    if isinstance(variants, Tableau):
        if shared.get("deals") is not None:
            raise InputError("give solve either a position or deals.")
        shared["deals"] = [checked_position(variants, GameChoice())]
        variants = None
    plan = plan_of(shared, variants=variants, suits=suits)
    requests = plan.solves(budget, short, time_limit)
    with runner_of(shared) as runner:
        rows = pd.concat(solve_deals(runner, requests), ignore_index=True)
    note_time_limit(requests[0].task)
    return numbered_as_given(rows, plan.given)


@spelt_out
def compare(
    results: pd.DataFrame | Place = None,
    *,
    players: Players = None,
    variants: Variants = None,
    suits: Suits = None,
    against: PlayerSpec | None = None,
    until_decided: bool = False,
    margin: float | str | None = None,
    ablate: bool = False,
    **shared: Unpack[PlayingWithLuck],
) -> pd.DataFrame:
    """Compare every pair of players on the same deals, and return one row a pair and game.

    Give `results`, a frame from `run` or a stored folder; or give `players`, to play them now.
    With `against`, each meets only that baseline.
    With `ablate`, one player meets itself without each of its features.
    """
    plan = plan_of(shared, variants=variants, suits=suits, players=players)
    within = checked_margin(margin, until_decided, ablate, stored=results is not None)
    runner = runner_of(shared)
    if results is None:
        contest = Contest.of(plan, within, ablate, against)
        with runner:
            return public_columns(contest.play(runner).pairs)
    return public_columns(all_pairs(compare_results(results, plan, runner, against)))


def load(folder: str | Path, table: str | None = None) -> pd.DataFrame:
    """A stored folder's `games` or `verdicts`: by default the games, if it has any."""
    stored = Stored(checked_path("folder", folder))
    name = table or stored.main_kind.name
    if str(name) not in MAIN_TABLES:
        raise unknown_name("table", name, MAIN_TABLES)
    kind = MAIN_TABLES[name]
    rows = to_frame(kind, list(stored.tables_with_populations(kind)))
    named = len(rows) > 0 and stored.needs_population_column
    rows = rows[PUBLIC_COLUMNS[name] + ["luck"] * has_luck(rows) + [POPULATION] * named]
    if stored.manifest.comparisons:
        rows.attrs[DESIGNS] = msgspec.to_builtins(stored.manifest.comparisons)
    return rows
