"""What `tips` was asked: to measure a list, or to find one first."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pauchok.engine.errors import InputError, checked_path, whole_number
from pauchok.engine.game.deals import Deals, NumberedDeals
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.registry import KINDS
from pauchok.engine.players.tips.shipped import COUNTS
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.plans import Plan, checked_seconds
from pauchok.engine.running.runner import Runner
from pauchok.engine.studies.tips.measuring import MeasuredList, measure
from pauchok.engine.studies.tips.search import TipSearch

USUAL_DEALS = 10_000
GENERATIONS = 50
SECONDS = 80.0
MOST_SOUGHT = 20


@dataclass(frozen=True)
class SearchLimits:
    """As a user gave them. Without a count there is no search."""

    count: object = None
    generations: object = None
    time_limit: object = None
    out: object = None


def _list_in(plan: Plan, usual: str) -> CompiledPlayer:
    player, *others = plan.load_players() if plan.players else [parse_player(usual)]
    if others or not isinstance(player, CompiledPlayer) or not KINDS[player.kind].follows_tips:
        raise InputError('name one list of tips: a TOML file with base = "tips", or tips:count=3.')
    return player


def _search(plan: Plan, game: Game, deals: Deals, limits: SearchLimits) -> TipSearch:
    if isinstance(deals, NumberedDeals) and deals.numbers[-1] >= FIRST_TRAINING_DEAL:
        raise InputError(
            f"the search trains on deals from {FIRST_TRAINING_DEAL:,} up. Measure on lower ones."
        )
    count = whole_number("--count", limits.count, 1, MOST_SOUGHT)
    generations = GENERATIONS if limits.generations is None else limits.generations
    return TipSearch(
        _list_in(plan, f"tips:count={min(count, max(COUNTS))}"),
        game,
        count,
        whole_number("--generations", generations, 1, 10**5),
        SECONDS if limits.time_limit is None else checked_seconds(limits.time_limit),
        plan.seed,
    )


class TipsStudy(NamedTuple):
    game: Game
    deals: Deals
    subject: CompiledPlayer | TipSearch
    target: Path | None = None

    @classmethod
    def of(cls, plan: Plan, limits: SearchLimits) -> "TipsStudy":
        (game, deals), *others = plan.deals_by_game(USUAL_DEALS, narrow=True).items()
        if others:
            raise InputError("tips are for one game. Give one --variant and one --suits.")
        if limits.count is not None:
            target = None if limits.out is None else checked_path("out", limits.out)
            return cls(game, deals, _search(plan, game, deals, limits), target)
        if limits != SearchLimits():
            raise InputError("--out, --generations and --time-limit are for a search. Add --count.")
        return cls(game, deals, _list_in(plan, "tips"))

    def run(self, runner: Runner) -> MeasuredList:
        subject = self.subject
        player = subject.run(runner, self.target) if isinstance(subject, TipSearch) else subject
        return measure(runner, player, self.game, self.deals)
