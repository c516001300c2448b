"""What a model of people wins on a log's own deals."""

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.variants import Game
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.statistics.intervals import wilson
from pauchok.engine.studies.review.totals import grouped_tries

EXPECTED = ["expected", "expected_low", "expected_high"]
MOST_ROWS = 10_000
_PLAYS = 40_000  # shared among the rows
_PLAYS_A_ROW = (30, 10_000)  # the fewest and the most


def with_cards_by_id(rows: pd.DataFrame) -> pd.DataFrame:
    """Of one game. A log may give an id's cards in one row only."""
    cards = rows.dropna(subset=["label", "deck"]).drop_duplicates("label").set_index("label")
    decks = rows["deck"].where(rows["deck"].notna(), rows["label"].map(cards["deck"]))
    return rows.assign(deck=decks.astype(object).where(decks.notna(), None))


def is_playable(rows: pd.DataFrame) -> "pd.Series[bool]":
    return rows["deal"].notna() | rows["deck"].notna()


def deals_of(game: Game, rows: pd.DataFrame, first_stream: int = 1) -> OwnDeals:
    """The labels count up, so that each row has a random stream of its own."""
    numbered = iter(shuffled_decks(game, rows["deal"][rows["deck"].isna()].tolist()))
    decks = [np.frombuffer(deck, np.uint8) if deck else next(numbered) for deck in rows["deck"]]
    return OwnDeals([str(first_stream + row) for row in range(len(rows))], np.array(decks))


def _drawn(games: pd.DataFrame, plays: int, seed: int) -> pd.DataFrame:
    """So many of each group's games, round and round in a random order."""
    shuffled = games.iloc[np.random.default_rng(seed).permutation(len(games))]
    ordered = shuffled.sort_values("group", kind="stable")
    _, starts, sizes = np.unique(ordered["group"], return_index=True, return_counts=True)
    return ordered.iloc[(starts[:, None] + np.arange(plays) % sizes[:, None]).ravel()]


def expected_rates(
    runner: Runner, log: pd.DataFrame, by: str, model: AnyPlayer, seed: int
) -> pd.DataFrame:
    """Beside the rows of `totals`. One that has a deal with no number or cards stays blank."""
    tries, groups = grouped_tries(log, by)
    if (count := int(groups.max()) + 1) > MOST_ROWS:
        raise InputError(
            f"a model's rate is worked out for at most {MOST_ROWS:,} rows, and there are "
            f"{count:,}. Use --by all, or a part of the log."
        )
    plays = int(np.clip(_PLAYS // count, *_PLAYS_A_ROW))
    rates = np.full((count, len(EXPECTED)), np.nan)
    for game in tries["game"].unique():
        own = with_cards_by_id(tries.assign(group=groups)[tries["game"] == game])
        own = own[is_playable(own).groupby(own["group"]).transform("all")]
        if len(own):
            drawn = _drawn(own, plays, seed)
            request = Request(Play(game, model, seed), deals_of(game, drawn))
            won = runner.tables([request], "modelling")[0]["won"].to_numpy()
            wins = won.reshape(-1, plays).sum(axis=1).tolist()
            rates[drawn["group"].iloc[::plays]] = [wilson(each, plays) for each in wins]
    return pd.DataFrame(rates, columns=EXPECTED).assign(model=model.name)
