"""Carrying several groups in sequence through empty columns, as one step of a search.

A compound move is written like any other, with more cards than can move together.
"""

from pauchok.engine.game.cards import ACE, ANY_SUIT, is_face_down, rank_of
from pauchok.engine.game.moves import (
    DEAL,
    count_of,
    from_column,
    head_level,
    make_move,
    move_at,
    source_of,
    target_of,
    uncovered_card,
)
from pauchok.engine.game.rules import (
    NOWHERE,
    Rules,
    apply_move,
    builds_on,
    is_joined,
    movable_count,
)
from pauchok.engine.game.table import Table, card_at, empty_count, height, top_card
from pauchok.engine.kernels.jit import Shorts, at, kernel, routine

_MOST_SPARES = 2  # which carry four groups, in at most nine moves


@kernel
def _groups_carried_by(spares: int) -> int:
    return 1 << min(spares, _MOST_SPARES)


@kernel
def _cards_in(rules: Rules, table: Table, column: int, groups: int) -> int:
    """The cards in a column's last few groups, as far as those lie in sequence."""
    level = height(table, column)
    while level > 1:
        lower, upper = card_at(table, column, level - 1), card_at(table, column, level)
        groups -= not is_joined(rules, lower, upper)
        if groups == 0 or not builds_on(rules, lower, upper):
            break
        level -= 1
    return height(table, column) - level + 1


@kernel
def _groups_in(rules: Rules, table: Table, move: int) -> int:
    source, groups = source_of(move), 1
    for level in range(head_level(table, move), height(table, source)):
        lower, upper = card_at(table, source, level), card_at(table, source, level + 1)
        groups += not is_joined(rules, lower, upper)
    return groups


@kernel
def _spare_column(rules: Rules, table: Table, besides: int) -> int:
    for column in range(rules.columns):
        if height(table, column) == 0 and column != besides:
            return column
    return NOWHERE


@kernel
def _add_move(table: Table, move: int, moves: Shorts, found: int) -> int:
    """None may show a card halfway: by uncovering one, or a whole run that then leaves."""
    uncovered = uncovered_card(table, move)
    moves[at(found)] = move
    return found + (not is_face_down(uncovered) and rank_of(uncovered) != ACE)


@kernel
def _add_moves_from(
    rules: Rules, table: Table, source: int, empties: int, moves: Shorts, found: int
) -> int:
    plain = movable_count(rules, table, source)
    most = _cards_in(rules, table, source, _groups_carried_by(empties))
    if most == plain:
        return found
    for target in range(rules.columns):
        count = rank_of(top_card(table, target)) - rank_of(top_card(table, source))
        if plain < count <= most:
            found = _add_move(table, make_move(source, target, count), moves, found)
    count = _cards_in(rules, table, source, _groups_carried_by(empties - 1))
    if plain < count < height(table, source):
        empty = _spare_column(rules, table, source)
        found = _add_move(table, make_move(source, empty, count), moves, found)
    return found


@routine
def add_compound_moves(rules: Rules, table: Table, moves: Shorts, found: int) -> int:
    """List them after the `found` plain ones, and return the new count."""
    empties = empty_count(table, rules.columns)
    if empties == 0 or rules.kings_only or rules.any_cards or rules.build_match != ANY_SUIT:
        return found
    for source in range(rules.columns):
        if height(table, source) > 1:
            found = _add_moves_from(rules, table, source, empties, moves, found)
    return found


@kernel
def split_compound_move(rules: Rules, table: Table, line: Shorts, index: int, length: int) -> None:
    """Make a compound move three smaller ones: park some cards, move the rest, fetch them."""
    move = move_at(line, index)
    source, target = source_of(move), target_of(move)
    spare = _spare_column(rules, table, target)
    other_spares = empty_count(table, rules.columns) - (height(table, target) == 0) - 1
    groups = max(1, _groups_in(rules, table, move) - (1 << other_spares))
    parked = _cards_in(rules, table, source, groups)
    for later in range(length - 1, index, -1):
        line[at(later + 2)] = line[at(later)]
    line[at(index)] = make_move(source, spare, parked)
    line[at(index + 1)] = make_move(source, target, count_of(move) - parked)
    line[at(index + 2)] = make_move(spare, target, parked)


@routine
def spell_out(rules: Rules, table: Table, line: Shorts, length: int) -> int:
    """Rewrite a line in plain moves, playing it on `table`. Returns its new length.

    A line that would outgrow its array is cut short.
    """
    index = 0
    while index < length and move_at(line, index) >= DEAL:
        move = move_at(line, index)
        if from_column(move) and count_of(move) > movable_count(rules, table, source_of(move)):
            if length + 2 > len(line):
                return index
            split_compound_move(rules, table, line, index, length)
            length += 2
        else:
            apply_move(rules, table, move)
            index += 1
    return length
