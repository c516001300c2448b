"""What each move of a game cost, against the best line that the player could have seen.

A leg is the moves from one new card up to the next. Within one the chance can only fall, and it
falls only at a move that cannot be taken back.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pauchok.engine.players.judge.chances import Judge
from pauchok.engine.players.judge.lines import Line
from pauchok.engine.players.judge.seen import SeenGame, opposite


class Losses(NamedTuple):
    chances: list[float]  # in the opening, then after each move and any card that it showed
    losses: list[float]
    better: list[list[int]]  # the line that a move with a loss fell short of


def _is_clearly_better(chance: float, other: float) -> bool:
    """A gap of under a point in an even game is within the judge's noise."""
    return chance - other > 0.001 + 0.04 * chance * (1 - chance)


def _legs(seen: SeenGame) -> Iterator[range]:
    """The last leg shows no card, and may be empty."""
    ends = (np.flatnonzero(seen.facts["shows"]) + 1).tolist()
    return itertools.starmap(range, itertools.pairwise([0, *ends, len(seen.moves)]))


def _best_lines(judge: Judge, seen: SeenGame, leg: range, first: Line) -> dict[int, Line]:
    """The best line before each move of a leg that cannot be taken back."""
    lines, best, searched = dict[int, Line](), first, True
    for index in leg:
        move, reversible = seen.moves[index], seen.facts["reversible"][index]
        if not reversible:
            if not searched and best.moves[:1] != [move]:
                found = judge.best_line(seen.view(index))
                best = found if found.chance >= best.chance else best
            lines[index] = best
        searched = False
        if best.moves[:1] == [move]:
            best = Line(best.chance, best.moves[1:])
        elif reversible:
            best = Line(best.chance, [opposite(move), *best.moves])
        else:
            best = Line(0.0, [])
    return lines


def _chance_at_end(judge: Judge, seen: SeenGame, leg: range) -> float:
    if leg and seen.facts["shows"][leg[-1]]:
        return judge.expected(seen.view(leg[-1]), seen.moves[leg[-1]])
    return judge.best_line(seen.view(leg.stop)).chance


def losses_in(judge: Judge, seen: SeenGame) -> Losses:
    count = len(seen.moves)
    found = Losses([0.0] * (count + 1), [0.0] * count, [[] for _ in range(count)])
    for leg in _legs(seen):
        chance = _chance_at_end(judge, seen, leg)
        found.chances[leg.stop] = chance  # the next leg replaces this, if a card showed
        if not leg or chance == 1:
            found.chances[leg.start : leg.stop] = [chance] * len(leg)
            continue
        first = judge.best_line(seen.view(leg.start))
        fell = _is_clearly_better(first.chance, chance)
        lines = _best_lines(judge, seen, leg, first) if fell else {}
        # Backwards, so that a player who finds more than the judge did is not blamed on the way.
        for index in reversed(leg):
            if index in lines and _is_clearly_better(lines[index].chance, chance):
                found.losses[index] = lines[index].chance - chance
                chance, found.better[index] = lines[index]
            found.chances[index] = chance
    found.chances[0] = judge.best_line(seen.view(0)).chance
    return found
