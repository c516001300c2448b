"""What each move of a game cost, against the best line that the player could have seen.

A leg is the moves from one new card up to the next. Within one the chance can only fall, and it
falls only at a move that cannot be taken back.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pauchok.engine.analysis.chances import Judge
from pauchok.engine.analysis.searches import RatedLine
from pauchok.engine.analysis.seen import SeenGame
from pauchok.engine.game.moves import DEAL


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


def _by_the_way_back(seen: SeenGame, index: int, line: list[int]) -> list[int]:
    """A line from before a reversible move, to be played after it."""
    back, times = int(seen.facts["way_back"][index]), int(seen.facts["times_back"][index])
    if back != DEAL:
        return [back, *line]
    deals = len(list(itertools.takewhile(DEAL.__eq__, line)))
    return [DEAL] * ((times + deals) % (times + 1)) + line[deals:]  # never right round the stock


def _best_lines(judge: Judge, seen: SeenGame, leg: range, first: RatedLine) -> dict[int, RatedLine]:
    """The best line before each move of a leg that cannot be taken back."""
    lines, best, searched = dict[int, RatedLine](), first, True
    for index in leg:
        move, reversible = seen.moves[index], seen.facts["reversible"][index]
        if not reversible:
            if not searched and best.moves[:1] != [move]:
                found = judge.best_line(seen.view(index))
                best = found if found.chance >= best.chance else best
            lines[index] = best
        searched = False
        if best.moves[:1] == [move]:
            best = RatedLine(best.chance, best.moves[1:])
        elif reversible:
            best = RatedLine(best.chance, _by_the_way_back(seen, index, best.moves))
        else:
            best = RatedLine(0.0, [])
    return lines


def _lines_to_beat(
    judge: Judge, seen: SeenGame, leg: range, reached: float
) -> dict[int, RatedLine]:
    """There are none if the leg ends as well as it could have."""
    if not leg or reached == 1:
        return {}
    first = judge.best_line(seen.view(leg.start))
    return _best_lines(judge, seen, leg, first) if _is_clearly_better(first.chance, reached) else {}


def _chance_at_end(judge: Judge, seen: SeenGame, leg: range) -> float:
    if leg and seen.facts["shows"][leg[-1]]:
        return judge.expected(seen.view(leg[-1]), seen.moves[leg[-1]])
    return judge.best_line(seen.view(leg.stop)).chance


def _calibrated(judge: Judge, seen: SeenGame, raw: Losses) -> Losses:
    """A move's loss is measured before its card shows, so both its ends share one stock."""
    views = list(map(seen.view, range(len(seen.views))))
    chances = [judge.calibrated(*each) for each in zip(views, raw.chances, strict=True)]
    losses = [
        judge.calibrated(view, before) - judge.calibrated(view, before - loss)
        for view, before, loss in zip(views, raw.chances, raw.losses, strict=False)
    ]
    return Losses(chances, losses, raw.better)


def raw_losses_in(judge: Judge, seen: SeenGame) -> Losses:
    """In the network's own odds."""
    count = len(seen.moves)
    raw = Losses([0.0] * (count + 1), [0.0] * count, [[] for _ in range(count)])
    for leg in _legs(seen):
        chance = _chance_at_end(judge, seen, leg)
        raw.chances[leg.stop] = chance  # the next leg replaces this, if a card showed
        lines = _lines_to_beat(judge, seen, leg, chance)
        # Backwards, so that a player who finds more than the judge did is not blamed on the way.
        for index in reversed(leg):
            if index in lines and _is_clearly_better(lines[index].chance, chance):
                raw.losses[index] = lines[index].chance - chance
                chance, raw.better[index] = lines[index]
            raw.chances[index] = chance
    return raw


def losses_in(judge: Judge, seen: SeenGame) -> Losses:
    found = _calibrated(judge, seen, raw_losses_in(judge, seen))
    # The start is the opening's own, whoever plays it.
    opening = seen.view(0)
    found.chances[0] = judge.calibrated(opening, judge.best_line(opening).chance)
    return found
