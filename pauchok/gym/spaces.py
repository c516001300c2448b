"""The environment's spaces. Its action spaces know the masks, so that `sample()` is legal."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pauchok.engine.environment.batch import Masks
from pauchok.engine.game.arrays import HIDDEN, HIGHEST_CARD, observation_shape
from pauchok.engine.game.rules import Rules


def observation_space(rules: Rules) -> spaces.Space[Any]:
    return spaces.Box(HIDDEN, HIGHEST_CARD, observation_shape(rules), np.int8)


class TableActions(spaces.Discrete):
    """`masks` is a batch of one, which the environment keeps up to date."""

    def __init__(self, masks: Masks) -> None:
        super().__init__(masks.shape[1])
        self._masks = masks
        self.drawn: np.int64 | None = None  # the very object that `sample()` last gave

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        self.drawn = super().sample(self._masks[0].view(np.int8))
        return self.drawn


class BatchActions(spaces.MultiDiscrete):
    def __init__(self, masks: Masks) -> None:
        super().__init__([masks.shape[1]] * len(masks))
        self._masks = masks

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[Any]:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        tables, actions = np.divmod(np.flatnonzero(self._masks), self._masks.shape[1])
        counts = np.bincount(tables, minlength=len(self._masks))
        picks = counts.cumsum() - counts + self.np_random.integers(np.maximum(counts, 1))
        return np.where(counts, np.append(actions, 0)[picks], 0)
