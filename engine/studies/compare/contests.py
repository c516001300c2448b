"""Getting the games for a comparison: by playing, or from stored folders."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.game.deals import DEFAULT_DEALS
from pauchok.engine.game.variants import GameChoice, split_names
from pauchok.engine.running.frames import DEAL, GAME, SERIES, game_in, records
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import GAMES, Request
from pauchok.engine.storage.manifest import check_same
from pauchok.engine.storage.reader import Stored
from pauchok.engine.studies.compare.pairs import compare_games
from pauchok.engine.studies.compare.stopping import (
    DECISION_CAP,
    DEFAULT_MARGIN,
    parse_share,
    until_decided,
)


def checked_margin(margin: object, sequential: bool, stored: bool) -> float | None:
    """None for a comparison of fixed length."""
    if sequential and stored:
        raise InputError(
            "--until-decided plays games. Name the players, and the folder with --out."
        )
    if margin is not None and not sequential:
        raise InputError("--margin belongs to --until-decided. Add that, or leave it out.")
    return (
        parse_share("--margin", DEFAULT_MARGIN if margin is None else margin)
        if sequential
        else None
    )


def contest(plan: Plan, margin: float | None) -> list[Request]:
    requests = plan.plays(DEFAULT_DEALS if margin is None else DECISION_CAP)
    if len(requests) == len({request.task.game for request in requests}):
        raise InputError("a comparison needs two different players, as in --player greedy,planner.")
    return requests


def play_contest(runner: Runner, requests: list[Request], margin: float | None) -> pd.DataFrame:
    if margin is None:
        return compare_games(runner.frame(requests))
    return compare_games(*until_decided(runner, requests, margin))


def _check_agreement(folders: Sequence[Stored]) -> None:
    rules: dict[str, Any] = {}
    players: dict[str, Any] = {}
    for stored in folders:
        for title, definition in stored.manifest.rules.items():
            what = f"in {stored.folder}, the rules of {title}"
            check_same(
                what,
                rules.setdefault(title, definition),
                definition,
                "These runs cannot be paired.",
            )
        for name, definition in stored.manifest.players.items():
            definition = definition | {"seed": stored.manifest.seed}
            what = f"in {stored.folder}, player {name}"
            advice = "Run one of them under another name."
            check_same(what, players.setdefault(name, definition), definition, advice)


def _check_same_cards(games: pd.DataFrame) -> None:
    own = games.dropna(subset="label").drop_duplicates([*GAME, "label", "cards"])
    if len(doubled := own[own.duplicated([*GAME, "label"])]):
        raise InputError(
            f"deal {quote(doubled['label'].iloc[0])} has other cards in each folder. Compare "
            "runs on one file."
        )


def select_stored(frame: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """The rows of the games and players that a plan names, and all where it names none."""
    if plan.deals is not None or plan.first_deal is not None or plan.deals_from is not None:
        raise InputError(
            "stored results are used whole. Leave out the choice of deals, or use --out."
        )
    held = frame[GAME].drop_duplicates()
    chosen = (
        held[
            [
                GameChoice(plan.variants, plan.suits, plan.rules).allows(game_in(row))
                for row in records(held)
            ]
        ]
        if len(held)
        else held
    )
    frame = frame.merge(chosen, on=GAME)
    names = split_names(plan.players) if "player" in frame else []
    for name in names:
        if name not in set(frame["player"].unique()):
            raise unknown_name("stored player", name, frame["player"].unique())
    return (
        pd.concat([frame[frame["player"] == name] for name in dict.fromkeys(names)])
        if names
        else frame
    )


def stored_games(paths: Sequence[str | Path], plan: Plan) -> pd.DataFrame:
    folders = [Stored(path) for path in paths]
    _check_agreement(folders)
    games = pd.concat([stored.frame(GAMES) for stored in folders], ignore_index=True)
    if len(folders) > 1:
        _check_same_cards(games)
        games = games.drop_duplicates([*SERIES, *DEAL])
    return select_stored(games, plan)
