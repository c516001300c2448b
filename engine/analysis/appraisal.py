"""The chances of many views, in one call from Python."""

from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import unpack
from pauchok.engine.kernels.jit import Bytes, Floats, Words, entry
from pauchok.engine.players.expert.lookahead import RolloutSearch, chance_of


@entry
def appraise(
    scout: RolloutSearch, rules: Rules, views: Bytes, stream: Words, chances: Floats
) -> None:
    """Fill in each packed view's chance. The scout keeps the last view's search."""
    for index in range(len(views)):
        if scout.stop[0]:
            return
        unpack(views[index], 0, scout.shown)
        chances[index] = chance_of(scout, rules, scout.shown, stream)
