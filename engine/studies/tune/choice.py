"""What `tune` does to a player: it trains the expert's network, and fits any other's numbers."""

from pauchok.engine.errors import InputError
from pauchok.engine.game.variants import split_names
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.registry import KINDS
from pauchok.engine.running.plans import Plan
from pauchok.engine.studies.tune.networks import NetworkTuning
from pauchok.engine.studies.tune.tuning import Tuning


def tuning_of(
    plan: Plan,
    only: object = None,
    generations: object = None,
    budget: object = None,
    test_deals: object = None,
    time_limit: object = None,
) -> Tuning | NetworkTuning:
    """Check values as a user gave them. The plan's deals are those of one generation."""
    if len(plan.players) != 1:
        raise InputError("name one player to tune, as in: pauchok tune my.toml")
    if plan.given:
        raise InputError("tuning picks its own deals. Give a count.")
    (player,) = plan.load_players()
    if isinstance(player, CompiledPlayer) and KINDS[player.kind].has_network:
        if split_names(only):
            raise InputError("--only names weights, and a network is trained whole. Leave it out.")
        return NetworkTuning.of(plan, player, generations, budget, test_deals, time_limit)
    if time_limit is not None:
        raise InputError("--time-limit is for the expert's network. Use --generations instead.")
    return Tuning.of(plan, player, only, generations, budget, test_deals)
