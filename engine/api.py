"""`run`, `solve`, `compare` and `load`, as `pauchok` offers them."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from pauchok.engine.errors import unknown_name
from pauchok.engine.game.deals import DEFAULT_DEALS, MOST_DEALS
from pauchok.engine.running.counts import PUBLIC_COLUMNS, to_frame
from pauchok.engine.running.frames import require_columns
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner, in_order
from pauchok.engine.running.tasks import GAMES, VERDICTS
from pauchok.engine.storage.reader import Stored
from pauchok.engine.studies.compare.contests import (
    checked_margin,
    contest,
    play_contest,
    select_stored,
    stored_games,
)
from pauchok.engine.studies.compare.pairs import COMPARISON_COLUMNS, compare_games
from pauchok.engine.studies.compare.stopping import parse_share, to_precision

Names = str | Iterable[str] | None
Suits = int | str | Iterable[int] | None
Players = str | Path | type | Iterable[str | Path | type] | None
Place = str | Path | None


def _listed(values: object) -> object:
    """A generator can be read only once."""
    return (
        list(values)
        if isinstance(values, Iterable) and not isinstance(values, str | type)
        else values
    )


def _plan(variants: Names, suits: Suits, rules: Names, players: Players, **rest: object) -> Plan:
    return Plan(*map(_listed, (variants, suits, rules, players)), **rest)  # type: ignore[arg-type]


def run(
    variants: Names = None,
    suits: Suits = None,
    players: Players = None,
    *,
    rules: Names = None,
    deals: int | None = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    seed: int = 0,
    undos: int = 0,
    precision: float | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Play variants × suits × players × deals, and return one row a game.

    The arguments and their defaults are those of the `run` command. A player may also be a class.
    """
    plan = _plan(
        variants,
        suits,
        rules,
        players,
        deals=deals,
        first_deal=first_deal,
        deals_from=deals_from,
        seed=seed,
        undos=undos,
    )
    half_width = None if precision is None else parse_share("precision", precision)
    requests = plan.plays(DEFAULT_DEALS if half_width is None else MOST_DEALS)
    with Runner(jobs, scheduler, out, progress) as runner:
        if half_width is None:
            return runner.frame(requests)[PUBLIC_COLUMNS[GAMES]]
        tables: list[list[pa.Table]] = [[] for _ in requests]
        to_precision(runner, requests, half_width, lambda index, table: tables[index].append(table))
    return to_frame(
        GAMES, [in_order(own, r.deals) for own, r in zip(tables, requests, strict=True)]
    )[PUBLIC_COLUMNS[GAMES]]


def solve(
    variants: Names = None,
    suits: Suits = None,
    *,
    rules: Names = None,
    deals: int | None = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    budget: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Search each deal with every card known, and return one row a deal with its verdict."""
    plan = _plan(
        variants, suits, rules, None, deals=deals, first_deal=first_deal, deals_from=deals_from
    )
    requests = plan.solves(budget)
    with Runner(jobs, scheduler, out, progress) as runner:
        return runner.frame(requests)[PUBLIC_COLUMNS[VERDICTS]]


def compare(
    results: pd.DataFrame | Place = None,
    *,
    players: Players = None,
    variants: Names = None,
    suits: Suits = None,
    rules: Names = None,
    deals: int | None = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    seed: int = 0,
    until_decided: bool = False,
    margin: float | str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Compare every pair of players on the same deals, and return one row a pair and game.

    Give `results`, a frame from `run` or a stored folder; or give `players`, to play them now.
    """
    plan = _plan(
        variants,
        suits,
        rules,
        players,
        deals=deals,
        first_deal=first_deal,
        deals_from=deals_from,
        seed=seed,
    )
    within = checked_margin(margin, until_decided, stored=results is not None)
    if results is None:
        requests = contest(plan, within)
        with Runner(jobs, scheduler, out, progress) as runner:
            return play_contest(runner, requests, within)[COMPARISON_COLUMNS]
    if isinstance(results, str | Path):
        return compare_games(stored_games([results], plan))[COMPARISON_COLUMNS]
    require_columns(results, PUBLIC_COLUMNS[GAMES], "pauchok.run")
    return compare_games(select_stored(results, plan))[COMPARISON_COLUMNS]


def load(folder: str | Path, table: str | None = None) -> pd.DataFrame:
    """A stored folder's `games` or `verdicts`: by default the games, if it has any."""
    stored = Stored(folder)
    kind = table or stored.main_kind
    if kind not in PUBLIC_COLUMNS:
        raise unknown_name("table", kind, PUBLIC_COLUMNS)
    return stored.frame(kind)[PUBLIC_COLUMNS[kind]]
