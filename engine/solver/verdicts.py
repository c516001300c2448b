"""Settling a position: ever wider beams look for a win, in turn with one exhaustive search.

Games with Klondike's rules have a search of their own. The order of the searches does not depend on
the budget, so a larger one only goes further.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pauchok.engine.game.cards import KING
from pauchok.engine.game.moves import new_moves
from pauchok.engine.game.rules import (
    UNLIMITED,
    Rules,
    empty_foundation,
    foundation_count,
    has_waste,
    is_won,
)
from pauchok.engine.game.table import Table, new_table, set_foundation_top
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.search.families import family_of
from pauchok.engine.search.scores import to_points
from pauchok.engine.search.weights import shipped_weights
from pauchok.engine.solver.attempts import (
    Allowance,
    BeamSearch,
    ExhaustiveSearch,
    KlondikeSearch,
    ResumableSearch,
)
from pauchok.engine.solver.beam import BeamOptions
from pauchok.engine.solver.klondike.search import can_search
from pauchok.engine.solver.klondike.state import has_klondike_rules, has_open_stock
from pauchok.engine.solver.search import Guide, new_guide, own_copy
from pauchok.engine.solver.shortening import shorten
from pauchok.engine.solver.trail import Status

GUIDES = 256
_JITTER = 0.5


class Answer(NamedTuple):
    winnable: bool | None  # None: unknown
    nodes: int
    moves: list[int]


def _waste_points(game: Game) -> dict[str, int]:
    """Added to weights that were fitted without a waste."""
    if not has_waste(game.rules):
        return {}
    counted = game.rules.passes != UNLIMITED
    return {"stock_card": 600, "turn_up": 1300, "still_to_turn": 2000 * counted}


@functools.lru_cache(GUIDES)
def _shared_guide(game: Game, number: int, bonus: int) -> Guide:
    weights = shipped_weights("solver", family_of(game))
    noise = np.random.PCG64(number).random_raw(len(weights)) / 2.0**63 - 1
    factors = 1 + 2 * _JITTER * noise * (number > 0)
    points = to_points({n: w * f for (n, w), f in zip(weights.items(), factors, strict=True)})
    progress = "removed" if game.rules.one_by_one else "in_suit"
    added = {progress: bonus} | _waste_points(game)
    return new_guide(points | {name: points.get(name, 0) + more for name, more in added.items()})


def fitted_guide(game: Game, number: int, bonus: int = 0) -> Guide:
    """Guide 0 has the fitted weights. Later ones add seeded noise, to fail on different deals.

    `bonus` is added for what every win consists of: each link in suit, or each card sent up.
    """
    return own_copy(_shared_guide(game, number, bonus))


REVISION = 2  # raise it when the same budget would give other answers
DEFAULT_BUDGET = 10_000_000
LARGEST_BUDGET = 10**12
SHORT_BUDGET = 3_000_000  # the most that is spent on a shorter solution


class Turn(NamedTuple):
    width: int  # of a beam
    proof: int  # the positions that the exhaustive search may then have spent in all
    guide: int = 0
    splits: bool = False


class Pace(NamedTuple):
    """Points for each step towards a win, and against each move."""

    bonus: int
    move_cost: int


_FIRST_TURNS = (
    Turn(12, 0),
    Turn(50, 3_000),
    Turn(200, 30_000),
    Turn(800, 150_000),
    Turn(3_200, 1_500_000),
    Turn(12_800, LARGEST_BUDGET),
)
_POSITIONS_PER_WIDTH = 100  # of a best-first search that takes a beam's turn, with a waste
_FIRST_KLONDIKE_TURN = 2_000  # positions
_TWO_DECK_PROOF_DIVISOR = 8  # their deals are seldom proved lost
_ANY_WIN = Pace(250, 20)
_CLUSTER_PENALTY = 300
_PATIENCE = 20
# The hastier a beam, the shorter its solution and the less likely it is to find one.
_SHORT_PACES = (Pace(900, 300), Pace(900, 500), Pace(900, 650), Pace(1800, 1400), Pace(4000, 3200))
_SHORT_PACES_ONE_BY_ONE = tuple(Pace(points, points) for points in (40, 80, 140, 220))
_SHORT_PACES_WITH_WASTE = (Pace(250, 100), Pace(400, 200), Pace(600, 350), Pace(800, 500))
_SHORT_WIDTHS = (150, 600, 2_000)
_SHORT_WIDTHS_IN_FOUR_SUITS = (150, 700, 4_000)  # with one deck, where hasty beams fail most
_SHORT_CLUSTER_PENALTY = 120


class Shortened(NamedTuple):
    moves: list[int]
    budget: int  # the one given, or what had been spent of it when time ran out


def _finished(rules: Rules) -> Table:
    table = new_table()
    for foundation in range(foundation_count(rules)):
        set_foundation_top(table, foundation, empty_foundation(rules, foundation) + KING)
    return table


def _turns() -> Iterator[Turn]:
    yield from _FIRST_TURNS
    for guide in itertools.cycle(range(1, GUIDES)):
        yield _FIRST_TURNS[-1]._replace(guide=guide, splits=guide % 2 == 0)


class Solver:
    """One thread's solver, for up to `budget` positions a deal.

    A `deadline` is on the clock of `time.monotonic`.
    """

    def __init__(self, game: Game, budget: int, stop: Bytes) -> None:
        self._game = game
        self._rules = game.rules
        self._beam_rules = game.rules._replace(cards_return=False)  # few wins need them to
        self._budget = budget
        self._stop = stop
        # With two decks a dead end is rare, and a test after moves costs more than it saves.
        self._one_deck = game.variant.decks == 1

    def _beam(self, table: Table, turn: Turn) -> ResumableSearch:
        options = BeamOptions(
            turn.width, _ANY_WIN.move_cost, _CLUSTER_PENALTY, _PATIENCE, self._one_deck, turn.splits
        )
        guide = fitted_guide(self._game, turn.guide, _ANY_WIN.bonus)
        return BeamSearch(self._beam_rules, table, guide, options)

    def _best_first(self, table: Table, number: int, pace: Pace, budget: int) -> ResumableSearch:
        """It stands in for a beam, whose rounds a waste does not have, and ends once it is full."""
        guide = fitted_guide(self._game, number, pace.bonus)._replace(move_cost=pace.move_cost)
        return ExhaustiveSearch(self._rules, table, guide, budget // 2)

    def _attempt(self, table: Table, turn: Turn, number: int) -> ResumableSearch:
        if has_waste(self._rules):
            budget = _POSITIONS_PER_WIDTH * turn.width
            return self._best_first(table, number % GUIDES, _ANY_WIN, budget)
        return self._beam(table, turn)

    def _short_beam(self, table: Table, width: int, pace: Pace, longest: int) -> ResumableSearch:
        options = BeamOptions(
            width,
            pace.move_cost,
            _SHORT_CLUSTER_PENALTY,
            _PATIENCE,
            self._one_deck,
            longest=longest,
        )
        guide = fitted_guide(self._game, 0, pace.bonus)
        return BeamSearch(self._beam_rules, table, guide, options)

    def _exhaustive(self, table: Table) -> ResumableSearch:
        return ExhaustiveSearch(self._rules, table, fitted_guide(self._game, 0), self._budget)

    def _solution(self, table: Table, search: ResumableSearch) -> list[int]:
        line = search.winning_line()
        return list(line[: shorten(self._rules, table, new_table(), line)].tolist())

    def _win_by(
        self, beam: ResumableSearch, table: Table, allowance: Allowance
    ) -> list[int] | None:
        return self._solution(table, beam) if allowance.pursue(beam) == Status.WON else None

    def load_kernels(self) -> None:
        """Compile them, or read them from the cache, so that no deadline pays for it."""
        table = new_table()
        if has_klondike_rules(self._rules):
            won = KlondikeSearch(self._rules, _finished(self._rules))
            won.advance(0)
            won.winning_line()
        self._attempt(table, _FIRST_TURNS[0], 0).advance(0)
        self._exhaustive(table).advance(0)
        shorten(self._rules, _finished(self._rules), new_table(), new_moves(0))

    def settle(self, table: Table, deadline: float = math.inf) -> Answer:
        """An unknown answer has used the whole budget, unless time ran out."""
        if is_won(self._rules, table):
            return Answer(True, 1, [])
        allowance = Allowance(self._budget, deadline, self._stop)
        is_klondike = has_klondike_rules(self._rules) and can_search(tuple(self._rules), table)
        answer = self._settle_klondike(table, allowance) if is_klondike else None
        return answer or self._settle_in_turns(table, allowance)

    def _settle_klondike(self, table: Table, allowance: Allowance) -> Answer | None:
        """A loss with every stock card at hand is a real one, and is often far quicker to prove."""
        search, share = KlondikeSearch(self._rules, table), _FIRST_KLONDIKE_TURN
        easier: ResumableSearch | None = None
        worth_easing = not has_open_stock(self._rules)
        while (status := allowance.pursue(search, share)) == Status.PAUSED:
            if allowance.is_used_up:
                return None
            if worth_easing:
                open_stock = self._rules._replace(draw=1, passes=UNLIMITED)
                easier = easier or KlondikeSearch(open_stock, table)
                eased = allowance.pursue(easier, share // 2)
                if eased == Status.ENDED:
                    return Answer(False, allowance.spent, [])
                worth_easing = eased == Status.PAUSED
            share *= 2
        if status == Status.WON:
            return Answer(True, max(allowance.spent, 1), self._solution(table, search))
        return Answer(False, allowance.spent, []) if status == Status.ENDED else None

    def _settle_in_turns(self, table: Table, allowance: Allowance) -> Answer:
        turns = enumerate(_turns())
        proof: ResumableSearch | None = None
        provable = True
        while not allowance.is_used_up:
            number, turn = next(turns)
            if moves := self._win_by(self._attempt(table, turn, number), table, allowance):
                return Answer(True, allowance.spent, moves)
            if not (provable and turn.proof):
                continue
            proof = proof or self._exhaustive(table)
            share = turn.proof // (1 if self._one_deck else _TWO_DECK_PROOF_DIVISOR)
            status = allowance.pursue(proof, share)
            if status == Status.WON:
                return Answer(True, allowance.spent, self._solution(table, proof))
            if status == Status.ENDED:
                return Answer(False, allowance.spent, [])
            if status == Status.FULL:
                proof, provable = None, False
        return Answer(None, allowance.spent, [])

    def shorter(self, table: Table, moves: list[int], budget: int, deadline: float) -> Shortened:
        """The shortest that a few hasty searches find, or else `moves`."""
        allowance = Allowance(budget, deadline, self._stop)
        hasten = self._shorter_with_waste if has_waste(self._rules) else self._shorter_by_beams
        moves = hasten(table, moves, allowance)
        return Shortened(moves, allowance.spent if allowance.is_cut_off else budget)

    def _shorter_with_waste(
        self, table: Table, moves: list[int], allowance: Allowance
    ) -> list[int]:
        for width, pace in itertools.product(_SHORT_WIDTHS, _SHORT_PACES_WITH_WASTE):
            search = self._best_first(table, 0, pace, _POSITIONS_PER_WIDTH * width)
            moves = min(moves, self._win_by(search, table, allowance) or moves, key=len)
        return moves

    def _shorter_by_beams(self, table: Table, moves: list[int], allowance: Allowance) -> list[int]:
        paces = _SHORT_PACES_ONE_BY_ONE if self._rules.one_by_one else _SHORT_PACES
        wider = self._one_deck and self._game.suits == 4
        widths = _SHORT_WIDTHS_IN_FOUR_SUITS if wider else _SHORT_WIDTHS
        best = 0  # the pace that found `moves`
        for width in widths:
            for pace in range(best, len(paces)):
                beam = self._short_beam(table, width, paces[pace], len(moves) - 1)
                if found := self._win_by(beam, table, allowance):
                    moves, best = found, pace
                elif pace > best and width != widths[0]:
                    break
        return moves
