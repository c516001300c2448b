"""Reading what a user's `choose` or `choose_batch` returns. Either may pair it with scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.environment.batch import GIVE_UP, Batch, Masks
from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position
from pauchok.engine.kernels.jit import Longs


class PlayerFault(Exception):
    """The player did something that ends the run."""

    def __init__(self, what: str, row: int | None = None) -> None:
        super().__init__(what)
        self.row = row  # of the game at fault, if several were in play and one is


def split_answer(answer: object) -> tuple[object, object]:
    """The choice, and the scores or None."""
    if isinstance(answer, tuple) and len(answer) == 2 and not np.isscalar(answer[1]):
        return answer[0], answer[1]
    return answer, None


def chosen_action(choice: object, position: Position) -> int:
    if choice is None:
        return GIVE_UP
    if not isinstance(choice, Move | str):
        raise PlayerFault(f"returned {quote(repr(choice))}, which is not a move")
    try:
        position.push(choice)
    except (InputError, TypeError) as error:
        raise PlayerFault(f"returned a bad move: {str(error).rstrip('.')}") from None
    return position.move_number(position.pop())


def scores_by_action(scores: object, position: Position) -> NDArray[np.float64]:
    """A batch of one."""
    if not isinstance(scores, Mapping):
        raise PlayerFault(f"returned the scores {quote(repr(scores))}, not a dict by move")
    by_action = np.full((1, len(position.all_moves)), np.nan)
    try:
        for move, score in scores.items():
            by_action[0, position.move_number(move)] = float(score)
    except (TypeError, ValueError) as error:
        raise PlayerFault(f"returned bad scores: {str(error).rstrip('.')}") from None
    return by_action


def _as_array(value: object, what: str, kinds: str, shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except Exception as error:  # a tensor's own, perhaps
        raise PlayerFault(f"returned {what} that are not an array: {error}") from None
    if array.dtype.kind not in kinds or array.shape != shape:
        wanted = "numbers" if "f" in kinds else "whole numbers"
        raise PlayerFault(
            f"returned {what} as {array.dtype} of shape {array.shape}, where {wanted} of shape "
            f"{shape} were due"
        )
    return array


def chosen_actions(choices: object, batch: Batch, rows: Longs) -> Longs:
    actions = _as_array(choices, "actions", "iu", rows.shape).astype(np.int64)
    moving = actions != GIVE_UP
    if (place := batch.first_illegal(rows[moving], actions[moving])) is not None:
        row, action = int(rows[moving][place]), int(actions[moving][place])
        raise PlayerFault(f"returned action {action}: {batch.why_illegal(row, action)}", row)
    return actions


def legal_scores(scores: object, masks: Masks) -> NDArray[Any]:
    return np.where(masks, _as_array(scores, "scores", "iuf", masks.shape), np.nan)
