"""The judge's calls into the expert's searches: the chances of views, and the lines found."""

from typing import NamedTuple

from pauchok.engine.game.moves import new_moves
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import unpack
from pauchok.engine.kernels.jit import Bytes, Floats, Shorts, Words, entry
from pauchok.engine.players.expert.lookahead import RolloutSearch, chance_of, opinion_of
from pauchok.engine.players.expert.player import write_plain_end
from pauchok.engine.players.planner import Planner, shows_a_card
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.search.tree import Tree, write_last_line


class RatedLine(NamedTuple):
    """Moves up to the next new card or to the win, and the chance of a win that they give."""

    chance: float
    moves: list[int]


@entry
def appraise(
    search: RolloutSearch, rules: Rules, views: Bytes, stream: Words, chances: Floats
) -> None:
    """Fill in each packed view's chance. `search` keeps its lines for the last view."""
    for index in range(len(views)):
        if search.stop[0]:
            return
        unpack(views[index], 0, search.shown)
        chances[index] = chance_of(search, rules, search.shown, stream)


@entry
def _write_end(planner: Planner, rules: Rules, rank: int, line: Shorts) -> int:
    return write_plain_end(planner, rules, rank, line)


def moves_to_end(planner: Planner, rules: Rules, rank: int) -> list[int]:
    moves = new_moves(MOVE_LIMIT)
    return list(moves[: _write_end(planner, rules, rank, moves)].tolist())


def planned_lines(planner: Planner, rules: Rules) -> list[RatedLine]:
    """The lines that show a card, best first, with the network's opinion of each."""
    lines = list[RatedLine]()
    while shows_a_card(planner, rank := len(lines)):
        lines.append(RatedLine(opinion_of(planner, rank), moves_to_end(planner, rules, rank)))
    return lines


def solved_line(tree: Tree) -> RatedLine:
    moves = new_moves(MOVE_LIMIT)
    return RatedLine(1.0, moves[: write_last_line(tree, moves)].tolist())
