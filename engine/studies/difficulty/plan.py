"""Plays what the difficulty report needs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pauchok.engine.analysis.chances import QUICK as QUICK_REVIEW
from pauchok.engine.game.deals import Deals, NumberedDeals, deal_range
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.expert.assembly import was_trained_on
from pauchok.engine.players.records import CASUAL
from pauchok.engine.plugins.specs import AnyPlayer, distinct, parse_player
from pauchok.engine.running.plans import Plan, solver_budget
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import AnyRequest, Play, Request, Solve
from pauchok.engine.studies.difficulty import design, fitting, good_play
from pauchok.engine.studies.difficulty.advice import LeaveEachTipOut
from pauchok.engine.studies.difficulty.changes import HOUSE_RULES, Change, changed_games
from pauchok.engine.studies.difficulty.evidence import Evidence
from pauchok.engine.studies.difficulty.fits import Fits
from pauchok.engine.studies.difficulty.fitting import Fit
from pauchok.engine.studies.difficulty.folder import ReportNotes, asked_evidence
from pauchok.engine.studies.difficulty.mobility import CountMobility
from pauchok.engine.studies.grade.panel import PANEL
from pauchok.engine.studies.review.tasks import CountHabits, Review


class SampleSizes(NamedTuple):
    """Deals for each kind of measurement, and the solver's budget."""

    fast: int
    slow: int
    test_player: int
    solved: int
    solver_budget: int
    solved_under_rules: int


QUICK = SampleSizes(2000, 200, 3000, 200, 300_000, 0)
THOROUGH = SampleSizes(20_000, 2000, 50_000, 2000, 2_000_000, 300)
_MOST_BUDGET_UNDER_RULES = 300_000  # kings-only deals use up a large one, and double the wait
_SLOW_BUDGET = 5000


def _is_slow(player: AnyPlayer) -> bool:
    if not isinstance(player, CompiledPlayer) or player.kind == "expert" or player.mode != HONEST:
        return True
    return bool(player.option("budget") > _SLOW_BUDGET)


def _longest(requests: Iterable[Request[Play]]) -> list[Request[Play]]:
    """One request for each series, where it was first named."""
    found: dict[object, Request[Play]] = {}
    for request in requests:
        key = request.task.series.key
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
        sizes = THOROUGH if scope.thorough else QUICK
        self._sizes = sizes._replace(solver_budget=solver_budget(scope.budget, sizes.solver_budget))
        self._rule_changes = scope.rule_changes
        self._seed = plan.seed
        self._deals = plan.deals_by_game(max(sizes.fast, sizes.test_player))
        named = plan.load_players() if plan.players or plan.undos else []
        taken = {player.name for player in named if player.kind != CASUAL} & {CASUAL}
        self._roles = [role for role in design.LADDER if role not in taken]  # a user's name stays
        self._own = distinct([*map(parse_player, self._roles), *named])[len(self._roles) :]
        fair = [game for game, deals in self._deals.items() if isinstance(deals, NumberedDeals)]
        self._claimed = [game for game in fair if game in design.MAIN_GAMES]
        self._folder = folder
        self._fits = Fits(folder)

    def _changes(self, game: Game) -> dict[Change, Game]:
        """Deals from a file have the cards of one number of decks."""
        changed = changed_games(game) if self._rule_changes else {}
        numbered = isinstance(self._deals[game], NumberedDeals)
        return {each: other for each, other in changed.items() if numbered or each.key != "decks"}

    def _wanted_fits(self) -> Iterator[Fit]:
        for game in self._deals:
            kinds = [design.PLANNER] if was_trained_on(game) else fitting.FOR_A_GAME
            yield from (Fit(kind, game, fitting.FOR_A_GAME[kind]) for kind in kinds)
        for game in self._deals:
            for other in self._changes(game).values():
                yield Fit(design.PLANNER, other, fitting.FOR_A_CHANGE)

    def _play(self, game: Game, role: str, deals: Deals) -> Request[Play]:
        """Where the built-in players were trained, their figures are those of `run` and `grade`."""
        built_in = was_trained_on(game) and role in (*design.LADDER, *PANEL)
        player = parse_player(role) if built_in else self._fits.player(role, game)
        return Request(Play(game, player, self._seed), deals)

    def _ladder(self, game: Game, deals: Deals) -> Iterator[Request[Play]]:
        slow = self._sizes.slow // game.variant.decks**2
        roles = [role for role in self._roles if role != design.ROUND_UNDOER]
        plays = [self._play(game, role, deals).task for role in roles]
        plays += [Play(game, player, self._seed) for player in self._own]
        for play in plays:
            yield Request(play, deals[: slow if _is_slow(play.player) else self._sizes.fast])
        if game.variant.stock:
            yield self._play(game, design.ROUND_UNDOER, deals[: 3 * slow])

    def _experiments(self, game: Game, deals: Deals) -> Iterator[Request[Play]]:
        sizes = self._sizes
        many = deals[: sizes.test_player // game.variant.decks**2]
        tips = [tip for tip in design.tips_for(game) if tip not in design.UNDO_TIPS]
        roles = [design.TEST_PLAYER, *(design.TIP_PLAYERS[tip].without for tip in tips)]
        roles += [design.DEALS_LAST] if game in self._claimed else []
        yield from (self._play(game, role, many) for role in roles)
        for change, other in self._changes(game).items():
            fewer = deals[: sizes.test_player // 3 // other.variant.decks**2]
            yield self._play(other, design.TEST_PLAYER, many if change in HOUSE_RULES else fewer)
        yield from (self._play(game, r, deals[: sizes.fast // 2]) for r in design.BUDGETS.values())
        yield from (self._play(game, role, deals[: sizes.fast]) for role in design.BEST_LISTS)
        yield from (self._play(game, role, deals[: sizes.solved]) for role in PANEL)

    def _spider_games(self) -> Iterator[Request[Play]]:
        """Some claims set the main games beside Spider. Its two decks need their own deals."""
        count = min(self._sizes.test_player // 4, *map(len, self._deals.values()))
        for suits, spider in design.SPIDERS.items():
            claimed = design.SPIDIKE in self._claimed or design.SPIDERETTES[suits] in self._claimed
            if claimed and spider not in self._deals:
                yield self._play(spider, design.TEST_PLAYER, deal_range(1, count))

    def _plays(self) -> Iterator[Request[Play]]:
        for game, deals in self._deals.items():
            yield from self._ladder(game, deals)
        for game, deals in self._deals.items():
            yield from self._experiments(game, deals)
        yield from self._spider_games()

    def _counts(self) -> Iterator[AnyRequest]:
        for game, deals in self._deals.items():
            if game in self._claimed and game != design.SPIDIKE:
                play = self._play(game, design.TEST_PLAYER, deals).task
                yield Request(CountMobility(play), deals[: self._sizes.slow])
            folk = [design.FOLK_LIST] if game.standard in design.MAIN_GAMES else []
            for role in (design.PRINTED_LIST, *folk):
                play = self._play(game, role, deals).task
                yield Request(LeaveEachTipOut(play), deals[: self._sizes.fast])
            watched = deals[: self._sizes.slow // 2 // game.variant.decks**2]
            for role in (good_play.WEAK, good_play.GOOD):
                play = self._play(game, role, watched).task
                # Without a network made for the game, a review's chances are too rough to count.
                yield Request(
                    Review(play, QUICK_REVIEW) if was_trained_on(game) else CountHabits(play),
                    watched,
                )

    def _solves(self) -> Iterator[AnyRequest]:
        sizes = self._sizes
        for game, deals in self._deals.items():
            yield Request(Solve(game, sizes.solver_budget), deals[: sizes.solved])
        budget = min(sizes.solver_budget, _MOST_BUDGET_UNDER_RULES)
        for game, deals in self._deals.items() if sizes.solved_under_rules else ():
            for change, other in self._changes(game).items():
                if change in HOUSE_RULES and other not in self._deals:
                    yield Request(Solve(other, budget), deals[: sizes.solved_under_rules])

    def gather(self, runner: Runner, command: str) -> Evidence:
        """The runner stores into the report's folder, and the evidence is read back from there."""
        solves = list(self._solves())
        runner.admit(solves)  # an edited game is refused before its old fits are used
        fitting.make_missing(runner, self._fits, self._wanted_fits())
        stages: dict[str, Sequence[AnyRequest]] = {
            "playing": _longest(self._plays()),
            "reviewing": [*self._counts()],
            "solving": solves,
        }
        requests = [request for stage in stages.values() for request in stage]
        runner.admit(requests)
        for title, stage in stages.items():
            runner.run(stage, lambda index, rows: None, title)
        names = [player.name for player in self._own]
        notes = ReportNotes(command=command, players=names, rule_changes=self._rule_changes)
        notes.write(self._folder)
        by_length = sorted(requests, key=lambda request: len(request.deals))
        asked = {task.series.game.id: deals for task, deals in by_length}
        return asked_evidence(self._folder, list(self._deals), asked)
