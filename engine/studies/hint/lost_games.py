"""Proofs from the view alone that a game is lost."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from pauchok.engine.game.cards import FACES, UNSEEN, face_of
from pauchok.engine.game.position import Position, Tableau, game_of, table_of
from pauchok.engine.game.rules import is_stranded
from pauchok.engine.game.table import STOCK, Table, pile_cards, set_card
from pauchok.engine.game.view import count_unseen, list_unseen, unseen_counts
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.solver.verdicts import Solver

_MOST_UNSEEN = 5
_BUDGET = 2_000_000  # for all layouts together
_MOST_POSITIONS = 3_000


def _unseen_count(view: Tableau) -> int:
    return int(unseen_counts(view.rules, table_of(view)).sum())


def shows_a_card(played_on: Tableau) -> bool:
    """Have moves that were made on a view brought a card that it does not name to the top?"""
    piles = (pile_cards(table_of(played_on), pile) for pile in range(STOCK))
    return any(pile[-1:] == [UNSEEN] for pile in piles)


def _every_layout(view: Tableau) -> Iterator[Table]:
    table, counts, cards = (
        table_of(view),
        np.zeros(FACES, np.uint8),
        np.zeros(_MOST_UNSEEN, np.uint8),
    )
    count_unseen(view.rules, table, counts)
    unseen = cards[: list_unseen(counts, cards)].tolist()
    places = [
        (pile, level, card - UNSEEN)  # what is left of the card is its face-down flag
        for pile in range(STOCK + 1)
        for level, card in enumerate(pile_cards(table, pile), 1)
        if face_of(card) == UNSEEN
    ]
    for order in set(itertools.permutations(unseen)):
        layout = table.copy()
        for (pile, level, flag), face in zip(places, order, strict=True):
            set_card(layout, pile, level, face | flag)
        yield layout


def _is_every_layout_lost(view: Tableau) -> bool:
    if _unseen_count(view) > _MOST_UNSEEN:
        return False
    budget = _BUDGET // math.factorial(_unseen_count(view))
    solver = Solver(game_of(view), budget, new_stop_flag())
    return all(solver.settle(layout).winnable is False for layout in _every_layout(view))


def _is_blocked(view: Tableau) -> bool:
    """Does no line at all show a card or win?"""
    start = Position(game_of(view), table_of(view))
    waiting, seen = [start], {start}
    while waiting and len(seen) < _MOST_POSITIONS:
        position = waiting.pop()
        for move in position.legal_moves():
            after = position.copy()
            after.push(move)
            if after.won or shows_a_card(after):
                return False
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return not waiting


def is_proved_lost(view: Tableau) -> bool:
    stranded = is_stranded(view.rules, table_of(view))
    return stranded or _is_every_layout_lost(view) or _is_blocked(view)
