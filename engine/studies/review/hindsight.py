"""With every card known: the move after which a game could no longer be won.

A position that cannot be won leads only to others, so bisection finds the place.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pauchok.engine.analysis.outcomes import table_after
from pauchok.engine.analysis.seen import SeenGame
from pauchok.engine.game.table import Table
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.solver.verdicts import Solver

_FIRST_BUDGET = 80_000
_MOST_FIRST_UNKNOWNS = 3
_MOST_FULL_UNKNOWNS = 2


class Hindsight(NamedTuple):
    """Positions go by the number of moves made. None means that nothing was proved."""

    last_winnable: int | None = None
    first_unwinnable: int | None = None
    winning_line: Sequence[int] = ()  # from the last winnable position

    @property
    def lost_at(self) -> int | None:
        if self.last_winnable is not None and self.first_unwinnable == self.last_winnable + 1:
            return self.first_unwinnable
        return None


def _narrowed(
    known: Hindsight, solver: Solver, unknowns: int, opening: Table, game: Game, seen: SeenGame
) -> Hindsight:
    """Positions that reversible moves join share a verdict, so one of each stretch is solved."""
    ends = [*np.flatnonzero(~seen.facts["reversible"]).tolist(), len(seen.moves)]
    starts = dict(zip(ends, [0, *(end + 1 for end in ends)], strict=False))
    while unknowns:
        low = -1 if known.last_winnable is None else known.last_winnable
        high = len(seen.moves) + 1 if known.first_unwinnable is None else known.first_unwinnable
        if not (ends := [end for end in ends if low < end < high]):
            break
        end = ends.pop(len(ends) // 2)
        answer = solver.settle(table_after(game.rules, opening, seen.moves[:end]))
        if answer.winnable is None:
            unknowns -= 1
        elif answer.winnable:
            known = known._replace(last_winnable=end, winning_line=answer.moves)
        else:
            known = known._replace(first_unwinnable=starts[end])
    return known


def look_back(game: Game, opening: Table, seen: SeenGame, budget: int, stop: Bytes) -> Hindsight:
    """`budget` is for one position. Most are settled by a far smaller one, which goes first."""
    if seen.won:
        return Hindsight(len(seen.moves))
    known = Hindsight()
    if budget > _FIRST_BUDGET:
        solver = Solver(game, _FIRST_BUDGET, stop)
        known = _narrowed(known, solver, _MOST_FIRST_UNKNOWNS, opening, game, seen)
    return _narrowed(known, Solver(game, budget, stop), _MOST_FULL_UNKNOWNS, opening, game, seen)
