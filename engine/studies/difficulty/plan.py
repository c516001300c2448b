"""Plays what the difficulty report needs."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.game.deals import Deals, NumberedDeals
from pauchok.engine.game.openings import lay_out
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import MAIN_VARIANTS, STANDARD, SUIT_COUNTS, Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import new_move_log, stream_seeds
from pauchok.engine.players.specs import AnyPlayer, distinct, parse_player
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, Solve
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.mobility import MOBILITY, count_mobility
from pauchok.engine.studies.grade.panel import PANEL


class Sizes(NamedTuple):
    """Deals for each kind of measurement, and the solver's budget."""

    fast: int
    slow: int
    probe: int
    solved: int
    solver_budget: int
    solved_under_rules: int


QUICK = Sizes(2000, 200, 3000, 200, 300_000, 0)
THOROUGH = Sizes(20_000, 2000, 50_000, 2000, 2_000_000, 300)
_MOST_BUDGET_UNDER_RULES = 300_000  # kings-only deals use up a large one, and double the wait


def _is_slow(player: AnyPlayer) -> bool:
    if not isinstance(player, CompiledPlayer) or player.kind == "expert" or player.mode != HONEST:
        return True
    return bool(player.option("budget") > 5000)


class ReportPlan:
    def __init__(self, plan: Plan, thorough: bool, budget: int | None) -> None:
        sizes = THOROUGH if thorough else QUICK
        self.sizes = sizes._replace(solver_budget=budget or sizes.solver_budget)
        self._seed = plan.seed
        self._deals = plan.deals_by_game(max(sizes.fast, sizes.probe))
        own = plan.load_players() if plan.players or plan.undos else []
        self._ladder = distinct([*map(parse_player, design.LADDER), *own])

    def _plays(
        self, game: Game, players: Iterable[str | AnyPlayer], deals: Deals
    ) -> list[Request[Play]]:
        return [Request(Play(game, parse_player(player), self._seed), deals) for player in players]

    def _ladder_plays(self, game: Game, deals: Deals) -> list[Request[Play]]:
        slow = self.sizes.slow // game.variant.decks**2
        return [
            Request(
                Play(game, player, self._seed),
                deals[: slow if _is_slow(player) else self.sizes.fast],
            )
            for player in self._ladder
        ]

    def _probes(self, game: Game, deals: Deals) -> list[Request[Play]]:
        many = deals[: self.sizes.probe // game.variant.decks**2]
        some = deals[: self.sizes.fast // 2]
        tips = [tip.without for tip in design.tips_for(game) if tip.keeping == design.PROBE]
        requests = self._plays(game, [design.PROBE, *tips, design.DEALS_LAST], many)
        for other in design.switched_games(game).values():
            requests += self._plays(other, [design.PROBE], many)
        requests += self._plays(game, [p for p in design.BUDGETS if p != design.PROBE], some)
        return requests + self._plays(game, PANEL, deals[: self.sizes.solved])

    def _spider_probes(self) -> list[Request[Play]]:
        """Two claims set the main games beside Spider. Its two decks need their own deals."""
        count = min(self.sizes.probe // 4, *map(len, self._deals.values()))
        rules = {game.rules_label for game in self._deals if game.variant.name in MAIN_VARIANTS}
        games = [Game.of("spider", suits) for suits in SUIT_COUNTS if STANDARD in rules]
        deals = NumberedDeals(range(1, count + 1))
        return [
            r
            for game in games
            if game not in self._deals
            for r in self._plays(game, [design.PROBE], deals)
        ]

    def plays(self) -> list[Request[Play]]:
        requests = self._spider_probes()
        for game, deals in self._deals.items():
            requests += self._probes(game, deals) + self._ladder_plays(game, deals)
        longest = {
            (r.task.game, r.task.player.name): r
            for r in sorted(requests, key=lambda r: len(r.deals))
        }
        return [r for r in longest.values() if len(r.deals)]

    def solves(self) -> list[Request[Solve]]:
        requests = []
        for game, deals in self._deals.items():
            requests.append(
                Request(Solve(game, self.sizes.solver_budget), deals[: self.sizes.solved])
            )
            if self.sizes.solved_under_rules:
                others = design.switched_games(game).values()
                some = deals[: self.sizes.solved_under_rules]
                budget = min(self.sizes.solver_budget, _MOST_BUDGET_UNDER_RULES)
                requests += [Request(Solve(other, budget), some) for other in others]
        return requests

    def _mobility(self, game: Game, deals: Deals) -> pd.DataFrame:
        openings, log = lay_out(game, deals.decks(game)), new_move_log(len(deals))
        seeds = stream_seeds(self._seed, deals.identities())
        results = parse_player(design.PROBE).play(game, openings, seeds, deals.name, None, log)
        steps = [
            count_mobility(game, *each)
            for each in zip(openings, log, results["move_count"], strict=True)
        ]
        frame = pd.DataFrame(np.concatenate(steps), columns=MOBILITY)
        return frame.assign(
            play=np.repeat(np.arange(len(steps)), list(map(len, steps))), **game.identity
        )

    def gather(self, runner: Runner, command: str) -> design.Evidence:
        plays, solves = self.plays(), self.solves()
        runner.admit([*plays, *solves])
        games, verdicts = runner.frame(plays, "playing"), runner.frame(solves, "solving")
        mobility = [
            self._mobility(game, deals[: self.sizes.slow]) for game, deals in self._deals.items()
        ]
        ladder = [player.name for player in self._ladder]
        return design.Evidence(
            games, verdicts, list(self._deals), ladder, self._seed, command, pd.concat(mobility)
        )
