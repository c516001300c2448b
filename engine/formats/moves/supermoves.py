"""Other programs count it as one move to carry a mixed sequence through empty columns."""

import itertools

from pauchok.engine.errors import IllegalMoveError
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position


def _carry(runs: list[int], source: int, target: int, empty: list[int]) -> list[Move]:
    """`runs` are lengths, from the exposed run down. Each empty column doubles what can go."""
    if len(runs) == 1:
        return [Move(source, target, runs[0])]
    spare, *others = empty
    parked = max(1, len(runs) - 2 ** len(others))
    return [
        *_carry(runs[:parked], source, spare, others),
        *_carry(runs[parked:], source, target, others),
        *_carry(runs[:parked], spare, target, others),
    ]


def spell_out(position: Position, move: Move) -> list[Move]:
    """Legal moves that together make this one, or none if there are none."""
    columns = position.face_up
    source, target = move.source, move.target
    if source is None or target is None or not 0 <= source < len(columns):
        return []
    if not 1 < move.cards <= len(columns[source]) or source == target:
        return []
    cards = columns[source][-move.cards :]
    if any(lower.rank != upper.rank + 1 for lower, upper in itertools.pairwise(cards)):
        return []
    runs = [len(list(run)) for _, run in itertools.groupby(card.suit for card in reversed(cards))]
    empty = [column for column, pile in enumerate(columns) if not pile and column != target]
    if len(runs) > 2 ** len(empty):
        return []
    steps = _carry(runs, source, target, empty)
    trial = position.copy()
    try:
        for step in steps:
            trial.push(step)
    except IllegalMoveError:
        return []
    return steps
