"""Reading the lines that a search found."""

from typing import NamedTuple

from pauchok.engine.game.rules import new_moves
from pauchok.engine.kernels.jit import Shorts, entry
from pauchok.engine.players.ends import end_value
from pauchok.engine.players.expert.network import win_chance
from pauchok.engine.players.planner import Planner, shows_a_card, write_end
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.search.tree import Tree, visit_count, write_line


class Line(NamedTuple):
    """Moves up to the next new card or to the win, and the chance of a win that they give."""

    chance: float
    moves: list[int]


@entry
def _write_end(planner: Planner, rank: int, line: Shorts) -> int:
    return write_end(planner, rank, line)


@entry
def _write_last(tree: Tree, line: Shorts) -> int:
    return write_line(tree, visit_count(tree) - 1, line)


def planned_lines(planner: Planner) -> list[Line]:
    """The lines that show a card, best first, with the network's opinion of each."""
    lines, moves = list[Line](), new_moves(MOVE_LIMIT)
    while shows_a_card(planner, rank := len(lines)):
        opinion = win_chance(end_value(planner.ends, rank) / planner.judge.points_per_logit)
        lines.append(Line(opinion, moves[: _write_end(planner, rank, moves)].tolist()))
    return lines


def winning_line(tree: Tree) -> Line:
    """A search stops at a win, so the win is its last visit."""
    moves = new_moves(MOVE_LIMIT)
    return Line(1.0, moves[: _write_last(tree, moves)].tolist())
