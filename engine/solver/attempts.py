"""The searches as objects that advance a little at a time, and what limits them."""

import math
import time
from typing import Protocol

from pauchok.engine.game.moves import new_moves
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import Table
from pauchok.engine.kernels.jit import Bytes, Shorts
from pauchok.engine.solver import beam, exhaustive
from pauchok.engine.solver.klondike import search as klondike
from pauchok.engine.solver.klondike.state import new_layout
from pauchok.engine.solver.search import LONGEST_SOLUTION, Guide
from pauchok.engine.solver.trail import Status, line_to

MOST_KEPT = 8_000_000  # positions that an exhaustive search remembers
_FIRST_DIVE = 300  # positions; each next dive is a tenth longer
_FEWEST_LOSSES, _MOST_LOSSES = 2**10, 2**23  # that a search of dives has room for
_SLICE = 10_000  # positions between two looks at the clock


class ResumableSearch(Protocol):
    @property
    def spent(self) -> int: ...

    def advance(self, until: int) -> Status:
        """Where it pauses has no effect on what it finds."""

    def winning_line(self) -> Shorts: ...


class BeamSearch:
    def __init__(self, rules: Rules, start: Table, guide: Guide, options: beam.BeamOptions) -> None:
        self._beam = beam.new_beam(rules, start, options.width)
        self._rules = rules
        self._guide = guide
        self._options = options

    @property
    def spent(self) -> int:
        return int(self._beam.state[0]["spent"])

    def advance(self, until: int) -> Status:
        return beam.search_on(self._guide, self._beam, self._rules, self._options, until)

    def winning_line(self) -> Shorts:
        return line_to(self._beam.trail, self._beam.state[0]["steps"] - 1)


class ExhaustiveSearch:
    """A position takes up to two keys, so it has room for twice its budget."""

    def __init__(self, rules: Rules, start: Table, guide: Guide, budget: int) -> None:
        self._search = exhaustive.new_exhaustive(rules, min(2 * budget, MOST_KEPT))
        self._rules = rules
        self._start = start
        self._guide = guide

    @property
    def spent(self) -> int:
        return int(self._search.counts[exhaustive.SPENT])

    def advance(self, until: int) -> Status:
        return exhaustive.search_on(self._guide, self._search, self._rules, self._start, until)

    def winning_line(self) -> Shorts:
        return line_to(self._search.trail, self._search.counts[exhaustive.STEPS] - 1)


class KlondikeSearch:
    """Ever longer dives, which share the losses that they find."""

    def __init__(self, rules: Rules, start: Table) -> None:
        self._dive = klondike.new_dive(new_layout(), _FEWEST_LOSSES)
        self._rules = rules
        self._start = start
        self._seed = 0
        self._dive_end = _FIRST_DIVE

    @property
    def spent(self) -> int:
        return int(self._dive.counts[klondike.SPENT])

    def _next_dive(self) -> None:
        self._seed += 1
        self._dive_end += _FIRST_DIVE + self.spent // 10
        if len(self._dive.losses) < min(2 * self._dive_end, _MOST_LOSSES):
            room = min(4 * len(self._dive.losses), _MOST_LOSSES)
            self._dive = klondike.with_more_room(self._dive, room)

    def advance(self, until: int) -> Status:
        if self.spent >= self._dive_end:
            self._next_dive()
        until = min(until, self._dive_end)
        return klondike.search_on(self._dive, self._rules, self._start, self._seed, until)

    def winning_line(self) -> Shorts:
        line = new_moves(2 * LONGEST_SOLUTION)
        return line[: klondike.write_win(self._dive, self._rules, self._start.copy(), line)]


class Allowance:
    """The positions and the time that are left for one deal."""

    def __init__(self, budget: int, deadline: float, stop: Bytes) -> None:
        self.spent = 0
        self._budget = budget
        self._deadline = deadline
        self._stop = stop

    @property
    def is_used_up(self) -> bool:
        return self.spent >= self._budget or self.is_cut_off

    @property
    def is_cut_off(self) -> bool:
        return bool(self._stop[0]) or time.monotonic() >= self._deadline

    def pursue(self, search: ResumableSearch, until: float = math.inf) -> Status:
        """Advance a search until it ends, it has spent so much in all, or nothing is left."""
        status = Status.PAUSED
        while status == Status.PAUSED and search.spent < until and not self.is_used_up:
            before = search.spent
            share = min(_SLICE, self._budget - self.spent)
            status = search.advance(int(min(before + share, until)))
            self.spent += search.spent - before
        if self.spent > self._budget:  # the exhaustive search may overshoot by a few
            self.spent = self._budget
            return Status.PAUSED
        return status
