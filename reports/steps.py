"""One game, move by move."""

import textwrap
from collections.abc import Iterator, Sequence

from pauchok.engine.game.cards import KING
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, game_of
from pauchok.reports.tables import csv_lines
from pauchok.reports.wording import counted

_ENDINGS = {
    "won": "Won",
    "no moves": "Lost: no move and no deal is possible",
    "gave up": "Lost: the player gave up",
    "move limit": "Lost: the move limit was reached",
    "unfinished": "All moves are legal, and the game is not over",
}


def _action(before: Position, after: Position, move: Move) -> str:
    if move.source is None:
        return f"{before.stock_size - after.stock_size} cards dealt, {after.stock_size} left"
    cards = before.face_up[move.source][-move.cards :]
    group = str(cards[0]) if move.cards == 1 else f"{cards[0]}…{cards[-1]}"
    if move.target is None:
        return f"{group} to a foundation"
    landing = before.face_up[move.target]
    return f"{group} onto {landing[-1]}" if landing else f"{group} to an empty column"


def step_text(before: Position, after: Position, move: Move) -> str:
    events = [_action(before, after, move)]
    if not move.to_foundation:
        events += ["a whole run leaves"] * ((after.removed - before.removed) // KING)
    hidden = zip(before.face_down, after.face_down, after.face_up, strict=True)
    events += [f"turns up {cards[0]}" for old, new, cards in hidden if new < old]
    return "; ".join(events)


def walk(start: Position, moves: Sequence[Move]) -> Iterator[tuple[Move, Position, str]]:
    """Each move, with the position after it and what happened."""
    after = start
    for move in moves:
        before, after = after, after.copy()
        after.push(move)
        yield move, after, step_text(before, after, move)


def steps_csv(start: Position, moves: Sequence[Move]) -> str:
    steps = [[step, str(move), text] for step, (move, _, text) in enumerate(walk(start, moves), 1)]
    return csv_lines([["step", "move", "what"], *steps])


def _board(position: Position) -> str:
    lines = str(position).split("\n")
    numbered = [
        f"{n}: {line}" if n <= position.rules.columns else line for n, line in enumerate(lines, 1)
    ]
    return "\n" + textwrap.indent("\n".join(numbered), "      ") + "\n"


def game_text(
    start: Position, moves: Sequence[Move], title: str, ending: str, every_board: bool
) -> str:
    lines = [
        f"{game_of(start).title}, {title}. Cards in <> and the stock are hidden in play.",
        _board(start),
    ]
    end = start
    for step, (move, end, text) in enumerate(walk(start, moves), 1):
        lines.append(f"{step:>4}. {move!s:<8} {text}")
        if (every_board or move.is_deal or step == len(moves)) and not end.won:
            lines.append(_board(end))
    turned_up = counted(sum(start.face_down) - sum(end.face_down), "card")
    lines.append(
        f"{_ENDINGS[ending]}. {counted(len(moves), 'move')}, {turned_up} turned up, "
        f"{end.removed} removed."
    )
    if legal := end.legal_moves():
        lines.append(f"Still legal: {' '.join(map(str, legal))}")
    return "\n".join(lines)
