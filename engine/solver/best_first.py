"""The solver that play with undo follows: best-first searches, quick and exhaustive in turn.

It is weaker than `verdicts.Solver`, but its lines decide stored games, so it does not change when
that one improves.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from pauchok.engine.game.rules import new_moves
from pauchok.engine.game.table import Table, new_table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.search.tree import new_tree, write_last_line
from pauchok.engine.solver.guides import GUIDES, Answer, fitted_guide
from pauchok.engine.solver.search import LONGEST_SOLUTION, Outcome, run_search
from pauchok.engine.solver.shortening import shorten

REVISION = 1  # raise it when this solver, or `search`, would give a player other lines
MOST_KEPT = 4_000_000  # positions in memory at once


class Attempt(NamedTuple):
    guide: int
    budget: int
    thorough: bool


_OPENING_ATTEMPTS = (
    Attempt(0, 40_000, False),
    Attempt(1, 40_000, False),
    Attempt(0, 300_000, True),
    Attempt(2, 300_000, False),
    Attempt(3, 600_000, False),
    Attempt(0, MOST_KEPT, True),
    Attempt(0, MOST_KEPT, False),
)


def _attempts() -> Iterator[Attempt]:
    """The first solves most deals. The rest are mostly lost, or need a move that it skips."""
    yield from _OPENING_ATTEMPTS
    for guide in itertools.cycle(range(len(_OPENING_ATTEMPTS), GUIDES)):
        yield Attempt(guide, MOST_KEPT, guide % 2 == 0)


class BestFirstSolver:
    """One thread's solver, for up to `budget` positions a deal."""

    def __init__(self, game: Game, budget: int, stop: Bytes) -> None:
        self._rules = game.rules
        self._game = game
        self._budget = budget
        self._stop = stop
        self._tree = new_tree(game.rules, min(budget, MOST_KEPT))
        self._line = new_moves(LONGEST_SOLUTION + 1)

    def _search(self, table: Table, attempt: Attempt, left: int) -> tuple[Outcome, int]:
        guide = fitted_guide(self._game, attempt.guide)
        # Positions pruned at once are not kept, so the longest attempts run until memory is full.
        budget = left if attempt.budget == MOST_KEPT else min(attempt.budget, left)
        return run_search(
            guide, self._tree, self._rules, table, budget, attempt.thorough, self._stop
        )

    def _solution(self, table: Table) -> list[int]:
        line = self._line[: write_last_line(self._tree, self._line)]
        return list(line[: shorten(self._rules, table, new_table(), line)].tolist())

    def settle(self, table: Table) -> Answer:
        nodes, attempts, quick_ran_dry = 0, _attempts(), False
        while nodes < self._budget and not self._stop[0]:
            attempt = next(attempts)
            if quick_ran_dry:
                attempt = Attempt(attempt.guide, MOST_KEPT, True)
            outcome, spent = self._search(table, attempt, self._budget - nodes)
            nodes += spent
            if outcome == Outcome.WON:
                return Answer(True, nodes, self._solution(table))
            if outcome == Outcome.EXHAUSTED and attempt.thorough:
                return Answer(False, nodes, [])
            quick_ran_dry |= outcome == Outcome.EXHAUSTED
        return Answer(None, nodes, [])
