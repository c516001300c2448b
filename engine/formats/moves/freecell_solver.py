"""Freecell Solver's solution, with or without the positions between its moves."""

import re

from pauchok.engine.errors import quote
from pauchok.engine.formats.moves.typed import holds_a_move
from pauchok.engine.formats.moves.written import WrittenMove
from pauchok.engine.formats.sources import OPENING_LINES, Source, counted, is_title
from pauchok.engine.game.notation import Move

_MOVE = re.compile(
    r"move (?:a|([0-9]{1,3})) cards? from stack ([0-9]{1,2}) to "
    r"(?:stack ([0-9]{1,2})|the foundations)"
)
_RUN_LEAVES = re.compile(r"move the sequence on top of stack [0-9]{1,2} to the foundations")
_POSITION = re.compile(r"foundations:(?: [cshd]-\w\w?)*|freecells:|:(?: (?:10|[a2-9tjqk])[cshd])*")
_REMARK = re.compile(
    r"this game is solveable|total number of states checked is [0-9]+"
    r"|this scan generated [0-9]+ states"
)


def _plain(text: str) -> str:
    return " ".join(text.lower().split()).strip('".,;')


def is_its_output(source: Source) -> bool:
    lines = [_plain(line.text) for line in source.content(OPENING_LINES)]
    return any(_MOVE.fullmatch(line) or _RUN_LEAVES.fullmatch(line) for line in lines)


def read_solution(source: Source) -> list[WrittenMove]:
    moves: list[WrittenMove] = []
    positions = 0
    for line in source.content():
        text = _plain(line.text)
        if match := _MOVE.fullmatch(text):
            target = int(match[3]) if match[3] else None
            moves.append(WrittenMove(line.number, Move(int(match[2]), target, int(match[1] or 1))))
        elif _RUN_LEAVES.fullmatch(text):
            source.skip(line, "a run that leaves by itself here")
        elif _POSITION.fullmatch(text):
            positions += text.startswith("foundations")
        elif _REMARK.fullmatch(text):
            source.skip(line, "a remark")
        elif not moves and is_title(line.text, holds_a_move):
            source.skip(line)
        else:
            raise line.error(
                f"{quote(line.text.strip())} is not like Freecell Solver's other lines. Write a "
                "move as `Move 2 cards from stack 0 to stack 4`."
            )
    if positions:
        source.warn(f"skipped the {counted(positions, 'position')} shown between the moves.")
    source.summary = f"Read {counted(len(moves), 'move')} of Freecell Solver's (columns from 0)."
    return moves
