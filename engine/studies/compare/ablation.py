"""What each of a player's features is worth: the player against itself without that feature."""

import dataclasses
from typing import NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.plugins.specs import adjusted
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, legend_of
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import compare_games


class Ablation(NamedTuple):
    requests: list[Request[Play]]
    features: dict[str, str]  # the one that is taken away, by the name of the player without it

    @classmethod
    def of(cls, plan: Plan, sequential: bool, stored: bool) -> "Ablation":
        if sequential or stored:
            raise InputError(
                "--ablate plays a fixed number of deals. Name one player, leave out "
                "--until-decided, and give any folder with --out."
            )
        whole = plan.plays()
        if len(plan.players) != 1:
            raise InputError("--ablate takes one player, as in: pauchok compare my.toml --ablate")
        ablation = cls([], {})
        for request in whole:
            ablation._add(request)
        return ablation

    def _add(self, request: Request[Play]) -> None:
        task, player = request.task, request.task.player
        weights = player.weights_in(task.game) if isinstance(player, CompiledPlayer) else {}
        if not any(weights.values()):
            raise InputError(
                f"{player.name} has no weights to take away. Give planner, greedy or a TOML player."
            )
        self.requests.append(request)
        for feature in (name for name, weight in weights.items() if weight):
            without = adjusted(player, {feature: 0})
            self.features[without.name] = feature
            self.requests.append(Request(dataclasses.replace(task, player=without), request.deals))

    def play(self, runner: Runner) -> Comparison:
        """Each difference is what a feature is worth. Its name is in the column `feature`."""
        games = runner.frame(self.requests)
        pairs = compare_games(
            games, adjust_luck=self.requests[0].task.with_luck, against_first=True
        )
        pairs["feature"] = pairs["second"].map(self.features)
        return Comparison(pairs, legend_of(self.requests))
