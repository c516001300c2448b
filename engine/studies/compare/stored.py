"""Getting the games for a comparison from stored folders."""

import itertools
import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.game.decks import deck_texts
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import DEAL, GAME, SERIES, by_game_id
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.reading import stored_frame
from pauchok.engine.storage.changes import check_same
from pauchok.engine.storage.legend import NO_LEGEND, Legend
from pauchok.engine.storage.manifest import check_same_game, check_same_player
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, Series

_RENAME = "Run one of them under another name."
_BATCH = 100_000


def _check_pair(where: str, first: Series, second: Series) -> None:
    check_same_game(where, first, second, "These runs cannot be paired.")
    check_same_player(where, first, second, _RENAME)
    if first.key == second.key and first.player and second.player:
        old, new = (
            {**each.player.build, "seed": each.seed} for each in (first, second) if each.player
        )
        check_same(f"{where}, player {second.player.name}", old, new, _RENAME)


def _check_agreement(folders: Sequence[Stored]) -> None:
    for earlier, later in itertools.combinations(folders, 2):
        for first, second in itertools.product(earlier.manifest.series, later.manifest.series):
            _check_pair(f"in {later.folder}", first, second)


def _check_same_cards(games: pd.DataFrame) -> None:
    own = games.dropna(subset="label").drop_duplicates([*GAME, "label", "cards"])
    if len(doubled := own[own.duplicated([*GAME, "label"])]):
        raise InputError(
            f"deal {quote(doubled['label'].iloc[0])} has other cards in each folder. Compare "
            "runs on one file."
        )


def _numbers_by_cards(game: Game, rows: pd.DataFrame) -> dict[str, int]:
    """The numbered deals among the rows that also came from a file."""
    numbers = rows["deal"].dropna().drop_duplicates().to_numpy("int64")
    wanted, found = set(rows["cards"].dropna()), dict[str, int]()
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        texts = zip(deck_texts(shuffled_decks(game, batch)), batch.tolist(), strict=True)
        found |= {cards: number for cards, number in texts if cards in wanted}
    return found


def _one_name_a_deal(game: Game, rows: pd.DataFrame) -> pd.DataFrame:
    """A deal from a file with the cards of a numbered deal is that deal, whatever its id."""
    if rows["label"].isna().all() or not (known := _numbers_by_cards(game, rows)):
        return rows
    numbers = pd.array([known.get(cards) for cards in rows["cards"]], pd.Int64Dtype())
    unmatched = pd.isna(numbers)
    return rows.assign(
        deal=rows["deal"].where(unmatched, numbers),
        label=rows["label"].where(unmatched),
        cards=rows["cards"].where(unmatched),
    ).drop_duplicates([*SERIES, *DEAL])


def _without_repeats(games: pd.DataFrame) -> pd.DataFrame:
    """A deck stored under several ids is one deal, known by the first."""
    own = games["cards"].notna().to_numpy()
    if not own.any():
        return games
    first_ids = games.groupby([*GAME, "cards"], sort=False)["label"].transform("first")
    named = games.assign(label=games["label"].where(~own, first_ids.to_numpy()))
    repeats = own & named.duplicated([*SERIES, "label"]).to_numpy()
    if repeats.any():
        logging.getLogger("pauchok").warning(
            f"Note: {repeats.sum():,} stored games repeat a deck and are left out."
        )
    return named[~repeats]


def select_stored(frame: pd.DataFrame, plan: Plan, legend: Legend = NO_LEGEND) -> pd.DataFrame:
    """The rows of the games and players that a plan names, and all where it names none."""
    if plan.chooses_deals:
        raise InputError(
            "stored results are used whole. Leave out the choice of deals, or use --out."
        )
    if any(plan.games):
        held = ((legend.game(game_id), rows) for game_id, rows in by_game_id(frame))
        chosen = [rows for game, rows in held if game and plan.games.allows(game)]
        frame = pd.concat([frame[:0], *chosen])
    if not plan.players or "player" not in frame:
        return frame
    names, stored = (
        dict.fromkeys(str(name).strip() for name in plan.players),
        frame["player"].unique(),
    )
    for name in names:
        if name not in stored:
            raise unknown_name("stored player", name, stored)
    return pd.concat([frame[frame["player"] == name] for name in names])


def stored_games(paths: Sequence[str | Path], plan: Plan) -> tuple[pd.DataFrame, Legend]:
    """Each player's game of each deal once, however many folders or files hold it."""
    folders = [Stored(path) for path in paths]
    _check_agreement(folders)
    legend = Legend.of(series for stored in folders for series in stored.manifest.series)
    games = pd.concat([stored_frame(stored, GAMES) for stored in folders], ignore_index=True)
    if len(folders) > 1:
        _check_same_cards(games)
        games = games.drop_duplicates([*SERIES, *DEAL])
    named = (_one_name_a_deal(legend.games[each], rows) for each, rows in by_game_id(games))
    return select_stored(_without_repeats(pd.concat([games[:0], *named])), plan, legend), legend
