"""What `skill` decides: how far the player looks, and how closely it keeps to what it saw."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pauchok.engine.players.casual.player import Cue, Style

USUAL_SKILL = 0.5
# Each option adds to a liking of the player's skill.
LIKING_OPTIONS = {f"likes_{cue.name.lower()}": cue for cue in Cue}
LARGEST_LIKING = 30

# Each at evenly spaced skills from 0 to 1. The likings are guesses at people, not measurements.
_BUDGETS = (4, 6, 9, 14, 24, 44, 90, 220, 2000)
_NOISES = (1, 1, 1, 1, 1, 1, 1, 0.7, 0.1)
_LIKINGS: dict[Cue, tuple[float, ...]] = {
    Cue.PLAN: (-2, -1.25, -0.5, 0.25, 1.25, 2.5, 4, 6, 9),
    Cue.GAIN: (1, 2, 3, 3, 3),
    Cue.TURNING_UP: (1.5, 1.5),
    Cue.SUIT: (1, 1),
    Cue.GOING_UP: (2, 2),
    Cue.EMPTYING: (0.5, 0.5),
    Cue.LONGER_RUNS: (0, 0),
    Cue.OPENING: (0, 0),
    Cue.HIGH_CARDS: (0, 0),
    Cue.DIGGING: (0, 0),
    Cue.FILLING: (-2, -2),
    Cue.SHIFTING: (-3, -3),
    Cue.SPLITTING: (-7, -7),
    Cue.DEALING_EARLY: (1, -1, -2.5, -3, -3),
    Cue.GIVING_UP: (-6, -9, -10, -10, -10),
    Cue.FILLING_TO_DEAL: (5, 5),
    Cue.SETTLING_DOWN: (10, 10),
    Cue.TURNING_STOCK: (1, 3, 3, 3, 3),
    Cue.WASTE_CARDS: (2, 2),
}


def _at_skill(values: tuple[float, ...], skill: float) -> float:
    """Not `np.interp`, which fuses its multiplication and addition on some processors."""
    place = skill * (len(values) - 1)
    below = min(int(place), len(values) - 2)
    return values[below] + (place - below) * (values[below + 1] - values[below])


def style_of(options: Mapping[str, Any]) -> Style:
    skill = options.get("skill", USUAL_SKILL)
    likings = np.array([_at_skill(_LIKINGS[cue], skill) for cue in Cue], np.float64)
    for name, cue in LIKING_OPTIONS.items():
        likings[cue] += options.get(name, 0.0)
    return Style(_at_skill(_BUDGETS, skill), _at_skill(_NOISES, skill), likings)
