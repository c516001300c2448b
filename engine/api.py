"""`run`, `solve`, `compare`, `grade`, `review`, `tune` and `load`, as `pauchok` offers them."""

import datetime
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError, checked_path, unknown_name
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, Tableau
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.players.specs import AnyPlayer, PlayerSpec
from pauchok.engine.running.frames import (
    GAME_COLUMNS,
    PUBLIC_COLUMNS,
)
from pauchok.engine.running.given_deals import checked_position, numbered_as_given
from pauchok.engine.running.luck import has_luck
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.reading import stored_frame
from pauchok.engine.running.runner import Runner
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import MAIN_TABLES
from pauchok.engine.studies.compare.ablation import Ablation
from pauchok.engine.studies.compare.contests import (
    checked_margin,
    compare_folders,
    compare_frame,
    contest,
    play_contest,
)
from pauchok.engine.studies.compare.pairs import public_columns
from pauchok.engine.studies.grade.orders import Order
from pauchok.engine.studies.rates import games_played, parse_share, rate_requests
from pauchok.engine.studies.winnable import note_time_limit, solve_deals

Names = str | Iterable[str] | None
Variants = str | Path | Iterable[str | Path] | None
Suits = int | str | Iterable[int] | None
Players = PlayerSpec | Iterable[PlayerSpec] | Mapping[str, PlayerSpec] | None
DealList = int | Iterable[int | str] | Iterable[Position] | None
Place = str | Path | None


def run(
    variants: Variants = None,
    suits: Suits = None,
    players: Players = None,
    *,
    rules: Names = None,
    deals: DealList = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    encoding: str | None = None,
    seed: int = 0,
    undos: int = 0,
    precision: float | str | None = None,
    adjust_luck: bool = False,
    fair_shuffles: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Play variants × suits × players × deals, and return one row a game.

    The arguments and their defaults are those of the `run` command.
    A player may also be a class or an instance, `players` a dict of names to players, and `deals`
    a list of deal numbers or positions.
    With `adjust_luck` each game has its `luck`, which `summary` and `compare` can take out.
    """
    plan = Plan.of(
        variants,
        suits,
        rules,
        players,
        deals=deals,
        first_deal=first_deal,
        deals_from=deals_from,
        encoding=encoding,
        seed=seed,
        undos=undos,
        adjust_luck=adjust_luck,
        fair_shuffles=fair_shuffles,
    )
    half_width = None if precision is None else parse_share("precision", precision)
    requests = rate_requests(plan, half_width)
    with Runner(jobs, scheduler, out, progress) as runner:
        games = numbered_as_given(games_played(runner, requests, half_width), plan.given)
    return games[[*GAME_COLUMNS, "luck"] if adjust_luck else GAME_COLUMNS]


def solve(
    variants: Variants | Position = None,
    suits: Suits = None,
    *,
    rules: Names = None,
    deals: DealList = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    encoding: str | None = None,
    budget: int | None = None,
    short: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Search each deal with every card known, and return one row a deal with its verdict.

    `solve(position)` is short for `solve(deals=[position])`. `short` spends more on a shorter
    solution. `time_limit` is in seconds a deal, and adds the column `timed_out`.
    """
    if isinstance(variants, Tableau):
        if deals is not None:
            raise InputError("give solve either a position or deals.")
        deals = [checked_position(variants, GameChoice())]
        variants = None
    plan = Plan.of(
        variants,
        suits,
        rules,
        None,
        deals=deals,
        first_deal=first_deal,
        deals_from=deals_from,
        encoding=encoding,
    )
    requests = plan.solves(budget, short, time_limit)
    with Runner(jobs, scheduler, out, progress) as runner:
        rows = pd.concat(solve_deals(runner, requests), ignore_index=True)
    note_time_limit(requests[0].task)
    return numbered_as_given(rows, plan.given)


def compare(
    results: pd.DataFrame | Place = None,
    *,
    players: Players = None,
    variants: Variants = None,
    suits: Suits = None,
    rules: Names = None,
    deals: DealList = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    encoding: str | None = None,
    seed: int = 0,
    until_decided: bool = False,
    margin: float | str | None = None,
    ablate: bool = False,
    adjust_luck: bool = False,
    fair_shuffles: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Compare every pair of players on the same deals, and return one row a pair and game.

    Give `results`, a frame from `run` or a stored folder; or give `players`, to play them now.
    With `ablate`, one player meets itself without each of its features.
    """
    plan = Plan.of(
        variants,
        suits,
        rules,
        players,
        deals=deals,
        first_deal=first_deal,
        deals_from=deals_from,
        encoding=encoding,
        seed=seed,
        adjust_luck=adjust_luck,
        fair_shuffles=fair_shuffles,
    )
    within = checked_margin(margin, until_decided, stored=results is not None)
    runner = Runner(jobs, scheduler, out, progress)
    if ablate:
        ablation = Ablation.of(plan, until_decided, stored=results is not None)
        with runner:
            return public_columns(ablation.play(runner).pairs)
    if results is None:
        requests = contest(plan, within)
        with runner:
            return public_columns(play_contest(runner, requests, within).pairs)
    if isinstance(results, str | Path):
        return public_columns(compare_folders([results], plan, runner).pairs)
    return public_columns(compare_frame(results, plan))


def grade(
    variants: Variants = None,
    suits: Suits = None,
    *,
    rules: Names = None,
    deals: DealList = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    encoding: str | None = None,
    pack: int | None = None,
    levels: Names = None,
    calendar: datetime.date | str | None = None,
    days: int | None = None,
    budget: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Give each deal a difficulty and a level, or pick a pack or a calendar of winnable ones.

    The arguments, their defaults and the columns are those of `grade --format json`.
    """
    plan = Plan.of(
        variants,
        suits,
        rules,
        deals=deals,
        first_deal=first_deal,
        deals_from=deals_from,
        encoding=encoding,
        seed=seed,
    )
    order = Order.of(plan, budget=budget, levels=levels, pack=pack, calendar=calendar, days=days)
    with Runner(jobs, scheduler, out, progress) as runner:
        return numbered_as_given(order.fill(runner).rows, plan.given)


def review(
    deal: int | str | None = None,
    moves: str | Path | Iterable[Move | str] | None = None,
    *,
    games: Place = None,
    players: Players = None,
    variants: Names = None,
    suits: Suits = None,
    rules: Names = None,
    deals: DealList = None,
    first_deal: int | None = None,
    deals_from: Place = None,
    encoding: str | None = None,
    seed: int = 0,
    budget: int | None = None,
    skip_bad: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Judge games move by move, and return one row a game, with a list of `steps`.

    Give a `deal` number and its `moves`, as a list or a file; or a log of `games`; or `players`
    to watch. The other arguments are those of the `review` command.
    """
    from pauchok.engine.studies.review import study, subjects

    plan = Plan.of(
        variants,
        suits,
        rules,
        players,
        deals=deals,
        first_deal=first_deal,
        deals_from=deals_from,
        encoding=encoding,
        seed=seed,
    )
    key = None if deal is None else str(deal)
    subjects.check_choice(plan, key is not None, moves is not None, games is not None, skip_bad)
    runner = Runner(jobs, scheduler, out, progress)
    if games is not None:
        logged, bots = subjects.read_games(games, plan, key, skip_bad)
        reviews = study.review_log(runner, logged, bots if out else [], plan.seed, budget)
    elif moves is not None:
        logged = [subjects.given_game(plan, str(deal), moves)]
        reviews = study.review_log(runner, logged, [], plan.seed, budget)
    else:
        reviews = study.review_plays(runner, subjects.watched(plan, key), budget)
    return reviews.frame()


class Tuned(NamedTuple):
    player: AnyPlayer  # for `run`, `compare` or `play`
    values: dict[str, float]  # its weights, or the options that were tuned
    gain: pd.DataFrame  # over the starting player, as `compare` gives it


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
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Place = None,
    progress: bool = False,
) -> Tuned:
    """Fit a player's weights or numeric options, as the `tune` command does.

    With `out`, a TOML file, the tuned player is written there and tuning can be resumed.
    """
    from pauchok.engine.studies.tune.tuning import Tuning

    plan = Plan.of(variant, suits, rules, player, deals=deals, seed=seed)
    tuning = Tuning.of(plan, only, generations, budget, test_deals)
    target = None if out is None else checked_path("out", out)
    with Runner(jobs, scheduler, None, progress) as runner:
        fit = tuning.run(runner, target)
        return Tuned(fit.player, fit.values, public_columns(tuning.gain(runner, fit.player).pairs))


def load(folder: str | Path, table: str | None = None) -> pd.DataFrame:
    """A stored folder's `games` or `verdicts`: by default the games, if it has any."""
    stored = Stored(checked_path("folder", folder))
    name = table or stored.main_kind.name
    if str(name) not in MAIN_TABLES:
        raise unknown_name("table", name, MAIN_TABLES)
    rows = stored_frame(stored, MAIN_TABLES[name])
    return rows[PUBLIC_COLUMNS[name] + ["luck"] * has_luck(rows)]
