"""Plays what the difficulty report needs."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pauchok.engine.analysis.chances import QUICK as QUICK_REVIEW
from pauchok.engine.game.deals import Deals, NumberedDeals, deal_range
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.expert.klondike.player import suits_klondike_expert
from pauchok.engine.players.expert.shipped import was_trained_on
from pauchok.engine.players.records import CASUAL
from pauchok.engine.plugins.specs import AnyPlayer, PlayerSpec, distinct, parse_player
from pauchok.engine.running.plans import Plan, solver_budget
from pauchok.engine.running.play_with_luck import PlayWithLuck
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import AnyRequest, Play, Request, Solve
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.studies.difficulty import design, good_play
from pauchok.engine.studies.difficulty.advice import LeaveEachTipOut
from pauchok.engine.studies.difficulty.changes import HOUSE_RULES, Change, changed_games
from pauchok.engine.studies.difficulty.evidence import Evidence
from pauchok.engine.studies.difficulty.folder import ReportNotes, asked_evidence
from pauchok.engine.studies.difficulty.mobility import CountMobility
from pauchok.engine.studies.grade.panel import PANEL
from pauchok.engine.studies.review.tasks import CountHabits, Review

Item = TypeVar("Item")


class Solving(NamedTuple):
    deals: int
    budget: int


class SampleSizes(NamedTuple):
    """Deals for each kind of measurement."""

    fast: int
    slow: int
    test_player: int
    solving: Solving
    solving_main_games: Solving  # few of their deals use up a budget, so a large one is cheap
    solved_under_rules: int


QUICK = SampleSizes(2000, 200, 2400, Solving(200, 300_000), Solving(400, 1_000_000), 0)
THOROUGH = SampleSizes(
    20_000, 2000, 50_000, Solving(2000, 2_000_000), Solving(2000, 2_000_000), 300
)
_MOST_BUDGET_UNDER_RULES = 300_000  # kings-only deals use up a large one, and double the wait
_SLOW_BUDGET = 5000
_PLAYERS_BESIDE = (CASUAL, design.GREEDY, design.PLANNER, design.EXPERT)
_HEADLINED = (*design.MAIN_GAMES, *design.KLONDIKES.values())
_HEADLINE_MARGIN = 0.035
_MOST_GROWTH = 3  # of the expert's sample


def deals_for_headline(won: ArrayLike, luck: ArrayLike) -> int:
    """As many as should narrow the win rate to the margin, judging by these games' spread."""
    rate, played = adjusted_rate(won, luck), np.size(won)
    growth = ((rate.high - rate.low) / 2 / _HEADLINE_MARGIN) ** 2
    return math.ceil(played * min(max(growth, 1), _MOST_GROWTH))


def _is_slow(player: AnyPlayer) -> bool:
    if not isinstance(player, CompiledPlayer) or player.kind == "expert" or player.mode != HONEST:
        return True
    return bool(player.option("budget") > _SLOW_BUDGET)


def _longest(requests: Iterable[Request[Play]]) -> list[Request[Play]]:
    """One request for each series, where it was first named."""
    found: dict[object, Request[Play]] = {}
    for request in requests:
        key = request.task.game, request.task.player.name  # its series would fit it, on one core
        if key not in found or len(found[key].deals) < len(request.deals):
            found[key] = request
    return list(found.values())


class Scope(NamedTuple):
    """How much a user asks of a report."""

    thorough: bool
    budget: object  # the solver's, as it was given
    rule_changes: bool


class ReportPlan:
    def __init__(self, plan: Plan, scope: Scope, folder: Path) -> None:
        sizes = self._sizes = THOROUGH if scope.thorough else QUICK
        self._budget = solver_budget(scope.budget, 0)  # 0 if none is given
        self._rule_changes = scope.rule_changes
        self._seed = plan.seed
        self._deals = plan.deals_by_game(max(sizes.fast, sizes.test_player))
        named = plan.load_players() if plan.players or plan.undos else []
        # A user's own player may be called casual, and then the built-in one stands aside.
        taken = {player.name for player in named if player.kind != CASUAL} & {CASUAL}
        built_in = [parse_player(role) for role in design.LADDER if role not in taken]
        self._players = distinct([*built_in, *named])
        self._named = [player.name for player in self._players[len(built_in) :]]
        fair = [game for game, deals in self._deals.items() if isinstance(deals, NumberedDeals)]
        self._claimed = [game for game in fair if game in design.MAIN_GAMES]
        self._folder = folder

    def _changes(self, game: Game) -> dict[Change, Game]:
        """Deals from a file have the cards of one number of decks."""
        changed = changed_games(game) if self._rule_changes else {}
        numbered = isinstance(self._deals[game], NumberedDeals)
        return {each: other for each, other in changed.items() if numbered or each.key != "decks"}

    def _play(self, game: Game, player: PlayerSpec) -> Play:
        return Play(game, parse_player(player), self._seed)

    def _plays_of(self, game: Game, roles: Iterable[str], deals: Deals) -> list[Request[Play]]:
        return [Request(self._play(game, role), deals) for role in roles]

    def _rung(self, game: Game, player: AnyPlayer, deals: Deals) -> Request[Play]:
        """The expert can play only few deals, so their luck is measured, to be taken out."""
        if player.name == design.EXPERT and suits_klondike_expert(game):
            # This one plays several deals in the time that measuring the luck of one would take.
            return Request(self._play(game, player), deals[: self._sizes.fast // 2])
        slow = self._sizes.slow // game.variant.decks**2
        counts = {design.ROUND_UNDOER: 3 * slow, design.RESTARTER: slow // 2}
        count = counts.get(player.name, slow if _is_slow(player) else self._sizes.fast)
        fair = isinstance(deals, NumberedDeals)
        if player.name == design.EXPERT and fair and was_trained_on(game):
            return Request(PlayWithLuck(game, player, self._seed), deals[:count])
        return Request(self._play(game, player), deals[:count])

    def _ladder(self, game: Game, deals: Deals) -> Iterator[Request[Play]]:
        has_rounds = design.CommonTip.UNDO_ROUND in design.tips_for(game)
        for player in self._players:
            if player.name != design.ROUND_UNDOER or has_rounds:
                yield self._rung(game, player, deals)

    def _games_beside(self) -> dict[Game, Deals]:
        """Klondike gets the deals of Spidike, if the claims about that are tested."""
        if design.SPIDIKE not in self._claimed:
            return {}
        others = [game for game in design.KLONDIKES.values() if game not in self._deals]
        return dict.fromkeys(others, self._deals[design.SPIDIKE])

    def _plays_beside(self) -> Iterator[Request[Play]]:
        built_in = [player for player in self._players if player.name not in self._named]
        for game, deals in self._games_beside().items():
            for player in built_in:
                if player.name in _PLAYERS_BESIDE:
                    # A known stock gives the planner many more moves, which makes it slow.
                    share = 10 if player.name == design.PLANNER else 2
                    yield self._rung(game, player, deals[: self._sizes.fast // share])

    def _experiments(self, game: Game, deals: Deals) -> Iterator[Request[Play]]:
        sizes = self._sizes
        many = deals[: sizes.test_player // game.variant.decks**2]
        tips = [tip for tip in design.tips_for(game) if tip not in design.UNDO_TIPS]
        roles = [design.TEST_PLAYER, *(design.TIP_PLAYERS[tip].without for tip in tips)]
        roles += [design.DEALS_LAST] if game in self._claimed else []
        yield from self._plays_of(game, roles, many)
        for change, other in self._changes(game).items():
            fewer = deals[: sizes.test_player // 3 // other.variant.decks**2]
            play = self._play(other, design.TEST_PLAYER)
            yield Request(play, many if change in HOUSE_RULES else fewer)
        yield from self._plays_of(game, design.BUDGETS.values(), deals[: sizes.fast // 2])
        yield from self._plays_of(game, design.BEST_LISTS, deals[: sizes.fast])
        yield from self._plays_of(game, PANEL, deals[: sizes.slow])

    def _spider_games(self) -> Iterator[Request[Play]]:
        """Some claims set the main games beside Spider. Its two decks need their own deals."""
        count = min(self._sizes.test_player // 4, *map(len, self._deals.values()))
        for suits, spider in design.SPIDERS.items():
            claimed = design.SPIDIKE in self._claimed or design.SPIDERETTES[suits] in self._claimed
            if claimed and spider not in self._deals:
                yield Request(self._play(spider, design.TEST_PLAYER), deal_range(1, count))

    def _counts(self, game: Game, deals: Deals) -> Iterator[AnyRequest]:
        sizes = self._sizes
        if game in self._claimed and game != design.SPIDIKE:
            yield Request(CountMobility(self._play(game, design.TEST_PLAYER)), deals[: sizes.slow])
        folk = [design.FOLK_LIST] if game.standard in design.MAIN_GAMES else []
        for role in (design.PRINTED_LIST, *folk):
            yield Request(LeaveEachTipOut(self._play(game, role)), deals[: sizes.fast])
        for role in (good_play.WEAK, good_play.GOOD):
            play = self._play(game, role)
            # Without a network made for the game, a review's chances are too rough to count.
            task = Review(play, QUICK_REVIEW) if was_trained_on(game) else CountHabits(play)
            yield Request(task, deals[: sizes.slow // 2 // game.variant.decks**2])

    def _solve(self, game: Game, deals: Deals) -> Request[Solve]:
        solving = self._sizes.solving_main_games if game in _HEADLINED else self._sizes.solving
        return Request(Solve(game, self._budget or solving.budget), deals[: solving.deals])

    def _solves(self, game: Game, deals: Deals) -> Iterator[AnyRequest]:
        sizes, usual = self._sizes, self._solve(game, deals)
        yield usual
        budget = min(usual.task.budget, _MOST_BUDGET_UNDER_RULES)
        for change, other in self._changes(game).items():
            if sizes.solved_under_rules and change in HOUSE_RULES and other not in self._deals:
                yield Request(Solve(other, budget), deals[: sizes.solved_under_rules])

    def _in_each_game(self, make: Callable[[Game, Deals], Iterable[Item]]) -> list[Item]:
        return [each for game, deals in self._deals.items() for each in make(game, deals)]

    def _closer_looks(self, runner: Runner, plays: Iterable[Request[Play]]) -> list[AnyRequest]:
        """More games for the expert, where the first ones left its win rate too wide open."""
        first = [each for each in plays if each.task.with_luck and each.task.game in self._claimed]
        return [
            Request(task, self._deals[task.game][: deals_for_headline(rows["won"], rows["luck"])])
            for (task, _), rows in zip(first, runner.tables(first, "checking"), strict=True)
        ]

    def gather(self, runner: Runner, command: str) -> Evidence:
        """The runner stores into the report's folder, and the evidence is read back from there."""
        plays = self._in_each_game(self._ladder) + self._in_each_game(self._experiments)
        solves_beside = [self._solve(*each) for each in self._games_beside().items()]
        stages: dict[str, Sequence[AnyRequest]] = {
            "playing": _longest([*plays, *self._spider_games(), *self._plays_beside()]),
            "reviewing": self._in_each_game(self._counts),
            "solving": [*self._in_each_game(self._solves), *solves_beside],
        }
        requests = [request for stage in stages.values() for request in stage]
        runner.admit(requests)
        for title, stage in stages.items():
            runner.run(stage, lambda index, rows: None, title)
        closer_looks = self._closer_looks(runner, plays)
        runner.run(closer_looks, lambda index, rows: None, "playing more")
        notes = ReportNotes(command=command, players=self._named, rule_changes=self._rule_changes)
        notes.write(self._folder)
        by_length = sorted(requests, key=lambda request: len(request.deals))
        asked = {task.series.game.id: deals for task, deals in by_length}
        return asked_evidence(self._folder, list(self._deals), asked)
