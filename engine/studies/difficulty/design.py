"""Which player answers which question. A role is a built-in player with its options."""

import hashlib
import re
from enum import Enum, auto
from typing import NamedTuple

from pauchok.engine.game.variants import SUIT_COUNTS, Game
from pauchok.engine.players.records import CASUAL
from pauchok.engine.players.tips.shipped import COUNTS, USUAL_COUNT
from pauchok.engine.search.stock_moves import deals_are_free
from pauchok.engine.studies.grade.panel import PANEL

RANDOM = "random"
GREEDY = "greedy"
PLANNER = "planner"
EXPERT = "expert"
ROUND_UNDOER = f"{PLANNER}:undos=3:back=deal"
RESTARTER = f"{PLANNER}:undos=3"
LADDER = (RANDOM, CASUAL, GREEDY, PLANNER, EXPERT, ROUND_UNDOER, RESTARTER)

# Quick enough to play every deal in two dozen ways.
TEST_PLAYER = f"{PLANNER}:budget=200"
DEALS_LAST = f"{TEST_PLAYER}:deal=last"
BUDGETS = {budget: f"{PLANNER}:budget={budget}" for budget in (10, 40, 200, 1000)}

BEST_LISTS = [f"tips:count={count}" for count in COUNTS]
PRINTED_LIST = f"tips:count={USUAL_COUNT}"
FOLK_LIST = "tips:advice=folk"

SPIDERETTES = {suits: Game.of("spiderette", suits) for suits in SUIT_COUNTS}
SPIDERS = {suits: Game.of("spider", suits) for suits in SUIT_COUNTS}
SPIDIKE = Game.of("spidike", 4)
MAIN_GAMES = (*SPIDERETTES.values(), SPIDIKE)
# Spidike's other parent, by the cards that it turns. It is shown beside Spidike.
KLONDIKES = {1: Game.of("klondike", 4), 3: Game.of("klondike-by-threes", 4)}

_LONGEST_STEM = 80


class CommonTip(Enum):
    TURN_UP = auto()
    BUILD_IN_SUIT = auto()
    BUILD_RUNS = auto()  # the same, where the rules leave no choice of suit
    WAIT_TO_DEAL = auto()
    EMPTY_COLUMNS = auto()
    COLUMNS_FOR_KINGS = auto()
    DIG_OUT_LOW_CARDS = auto()
    UNDO_ROUND = auto()
    RESTART = auto()


UNDO_TIPS = (CommonTip.UNDO_ROUND, CommonTip.RESTART)


class TipPlayers(NamedTuple):
    keeping: str
    without: str
    zeroed: tuple[str, ...] = ()


def _zeroing(*weights: str) -> TipPlayers:
    return TipPlayers(
        TEST_PLAYER, ":".join([TEST_PLAYER, *(f"{name}=0" for name in weights)]), weights
    )


_NOT_BUILDING = _zeroing(
    "in_suit",
    "in_suit_high",
    "off_suit",
    "off_suit_high",
    "off_suit_over_face_down",
    "off_suit_over_lower",
    "off_suit_over_own_lower",
)
TIP_PLAYERS = {
    CommonTip.TURN_UP: _zeroing(
        "turn_up", "turn_up_deep", "dig_face_down", "open_column", "room_to_turn"
    ),
    CommonTip.BUILD_IN_SUIT: _NOT_BUILDING,
    CommonTip.BUILD_RUNS: _NOT_BUILDING,
    CommonTip.WAIT_TO_DEAL: TipPlayers(TEST_PLAYER, f"{TEST_PLAYER}:deal=early"),
    CommonTip.EMPTY_COLUMNS: _zeroing("empty_column", "more_empty", "room_to_turn"),
    CommonTip.COLUMNS_FOR_KINGS: _zeroing("empty_column", "more_empty", "king_space", "high_foot"),
    CommonTip.DIG_OUT_LOW_CARDS: _zeroing(
        "dig_low",
        "dig_by_rank",
        "cover_lower",
        "cover_own_lower",
        "off_suit_over_lower",
        "off_suit_over_own_lower",
    ),
    CommonTip.UNDO_ROUND: TipPlayers(ROUND_UNDOER, PLANNER),
    CommonTip.RESTART: TipPlayers(RESTARTER, PLANNER),
}

# These only take measurements, so they stay off the ladder.
MEASURING_ONLY = {
    DEALS_LAST,
    *BUDGETS.values(),
    *BEST_LISTS,
    f"{PLANNER}:budget=3",  # in folders of format 2
    *PANEL,
    *(players.without for players in TIP_PLAYERS.values()),
} - set(LADDER)


def tips_for(game: Game) -> list[CommonTip]:
    """Those that mean something under the game's rules."""
    variant = game.variant
    chooses_suit = game.suits > 1 and variant.build == "any-suit"
    applies = {
        CommonTip.TURN_UP: variant.face_down,
        CommonTip.BUILD_IN_SUIT: chooses_suit,
        CommonTip.BUILD_RUNS: not chooses_suit,
        CommonTip.WAIT_TO_DEAL: variant.stock > 0,
        CommonTip.EMPTY_COLUMNS: not game.rules.kings_only,
        CommonTip.COLUMNS_FOR_KINGS: game.rules.kings_only,
        CommonTip.DIG_OUT_LOW_CARDS: variant.one_by_one,
        CommonTip.UNDO_ROUND: variant.stock > 0 and not deals_are_free(game.rules),
        CommonTip.RESTART: True,
    }
    return [tip for tip in CommonTip if applies[tip]]


def file_stem(game: Game) -> str:
    """As in `spiderette-2`. A name that a file system might change or refuse gets a digest."""
    name = "-".join([game.variant.name, str(game.suits), *game.labels])
    plain = re.sub(r"[^\w-]+", "-", name.lower()).strip("-")[:_LONGEST_STEM]
    return name if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
