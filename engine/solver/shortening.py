"""Takes detours out of a solution. The result is shorter, not the shortest."""

from pauchok.engine.game.moves import (
    DEAL,
    FOUNDATION,
    count_of,
    from_column,
    make_move,
    move_at,
    return_move,
    returning_card,
    source_of,
    target_of,
)
from pauchok.engine.game.rules import Rules, Ruling, apply_move, is_won, rule_on
from pauchok.engine.game.table import Table, copy_table
from pauchok.engine.kernels.jit import Shorts, entry, kernel, routine

_SKIP = -1


@routine
def _wins(rules: Rules, start: Table, table: Table, line: Shorts) -> bool:
    copy_table(start, table)
    for index in range(len(line)):
        move = move_at(line, index)
        if move != _SKIP:
            if rule_on(rules, table, move) != Ruling.LEGAL:
                return False
            apply_move(rules, table, move)
    return is_won(rules, table)


@kernel
def _next_step(line: Shorts, first: int) -> int:
    """The next move that may carry the same cards on, or `first` if there is none."""
    move = move_at(line, first)
    for later in range(first + 1, len(line)):
        other = move_at(line, later)
        if (
            other > DEAL
            and from_column(other)
            and source_of(other) == target_of(move)
            and count_of(other) == count_of(move)
        ):
            return later
    return first


@kernel
def _redirected(move: int, target: int) -> int:
    if source_of(move) == FOUNDATION:
        return return_move(returning_card(move), target)
    return make_move(source_of(move), target, count_of(move))


@routine
def _merge(rules: Rules, start: Table, table: Table, line: Shorts, first: int) -> bool:
    """Try one move in place of two steps, at the time of either; or none, if they cancel."""
    second = _next_step(line, first)
    there, onward = move_at(line, first), move_at(line, second)
    direct = _redirected(there, target_of(onward))
    for early, late in ((_SKIP, onward), (_SKIP, _SKIP), (direct, _SKIP), (_SKIP, direct)):
        line[first], line[second] = early, late
        shorter = second != first or late == _SKIP
        if shorter and _wins(rules, start, table, line):
            return True
    line[first], line[second] = there, onward
    return False


@entry
def shorten(rules: Rules, start: Table, table: Table, line: Shorts) -> int:
    """Shorten a winning line in place, and return its new length. The rules check every line."""
    if not _wins(rules, start, table, line):
        raise AssertionError("the solver found a line that does not win")
    changed = True
    while changed:
        changed = False
        for index in range(len(line)):
            if move_at(line, index) > DEAL:
                changed |= _merge(rules, start, table, line, index)
    length = 0
    for index in range(len(line)):
        line[length] = line[index]
        length += line[index] != _SKIP
    return length
