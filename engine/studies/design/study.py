"""The search for games of a wanted difficulty, and its finalists' figures on fresh deals."""

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.errors import InputError, quote, whole_number
from pauchok.engine.game.deals import DEFAULT_DEALS, NumberedDeals, deal_range
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.terms import UNKNOWN, WINNABLE
from pauchok.engine.players.records import is_model
from pauchok.engine.plugins.specs import distinct, parse_player
from pauchok.engine.running.plans import Plan, solver_budget
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.sweeps import check_only_games
from pauchok.engine.running.tasks import Request, Solve
from pauchok.engine.statistics.intervals import Estimate, winnable_share
from pauchok.engine.studies.design.candidates import Candidate, GameSpace
from pauchok.engine.studies.design.screening import Goal, Screening, candidates_of
from pauchok.engine.studies.design.trials import GameTrial, Testers, play_trials
from pauchok.engine.studies.shares import checked_share, share_in

SEARCH_FOLDER = "search"  # keeps the training deals out of the finalists' stored figures

_USUAL_COUNT, _MOST_FINALISTS = 6, 100
_WIDEST_USUAL, _NARROWEST_USUAL = 0.05, 0.01  # tolerances
_SCREENED_DEALS = 400
_SCREENED_SHARE = 0.4  # of the fresh deals, if that is more
_SOLVED_DEALS = 200
_SOLVER_BUDGET = 200_000


class Finalist(NamedTuple):
    trial: GameTrial
    file: Path
    winnable: Estimate
    unknown: int
    solved: int  # the deals that the solver was given

    def row(self) -> dict[str, Any]:
        trial, swept = self.trial, self.trial.candidate.swept
        return {
            "file": str(self.file),
            **swept.identity,
            "games": trial.deals,
            **dict(zip(("win_rate", "ci_low", "ci_high"), trial.rate, strict=True)),
            **_with_interval("skill_gap", trial.skill_gap),
            **_with_interval("winnable", self.winnable),
            "unknown": self.unknown / self.solved,
            "moves": trial.moves,
        }


def _with_interval(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _goal(win_rate: object, within: object) -> Goal:
    """Near 0% and 100% the usual tolerance narrows: 1% and 9% are not the same difficulty."""
    share = checked_share("--win-rate", win_rate)
    if within is None:
        return Goal(share, min(_WIDEST_USUAL, max(_NARROWEST_USUAL, min(share, 1 - share) / 2)))
    if not 0 < share_in(within) < 1:
        raise InputError(
            f"--within must lie between 0% and 100%, written as 5% or 0.05, not {quote(within)}."
        )
    return Goal(share, share_in(within))


def _fresh_deals(plan: Plan) -> NumberedDeals:
    if plan.deals_from or plan.given or plan.adjust_luck:
        raise InputError(
            "design plays a range of deals as they come. Leave out deals_from and adjust_luck."
        )
    deals = deal_range(plan.first_deal or 1, plan.deals or DEFAULT_DEALS)
    if deals.numbers[-1] >= FIRST_TRAINING_DEAL:
        raise InputError(
            f"games are chosen on deals from {FIRST_TRAINING_DEAL:,} up, so they must be measured "
            "on others. Give a lower --first-deal, or fewer --deals."
        )
    return deals


def _testers(plan: Plan) -> Testers:
    check_only_games(plan.sweep)
    own, *others = plan.load_players()
    if others:
        raise InputError("a win rate is one player's. Name one, in the file or with --player.")
    testers = Testers(own, parse_player("planner"), parse_player("greedy"))
    distinct(testers)  # refuses a user's player under the name of another of them
    return testers


@dataclass(frozen=True)
class DesignBrief:
    """What a designer asks for, checked."""

    title: str
    space: GameSpace
    goal: Goal
    testers: Testers
    deals: NumberedDeals
    seed: int
    count: int
    budget: int

    @classmethod
    def of(
        cls, plan: Plan, win_rate: object, within: object, count: object, budget: object
    ) -> "DesignBrief":
        wanted = _USUAL_COUNT if count is None else count
        return cls(
            title=plan.title,
            goal=_goal(win_rate, within),
            deals=_fresh_deals(plan),
            testers=_testers(plan),
            space=GameSpace.of(plan.games, plan.sweep),
            seed=plan.seed,
            count=whole_number("--count", wanted, 1, _MOST_FINALISTS),
            budget=solver_budget(budget, _SOLVER_BUDGET),
        )

    @property
    def is_for_a_model(self) -> bool:
        return is_model(self.testers.own)

    @property
    def screened_deals(self) -> int:
        fresh = len(self.deals)
        return min(fresh, max(_SCREENED_DEALS, int(_SCREENED_SHARE * fresh)))


@dataclass(frozen=True)
class DesignResult:
    brief: DesignBrief
    screened: list[GameTrial]  # every candidate's last trial on training deals
    measured: list[GameTrial]  # on fresh deals
    finalists: list[Finalist]  # the best first

    @property
    def goal_is_met(self) -> bool:
        """If not, the finalists are the nearest on each side."""
        return self.brief.goal.is_met_by(self.finalists[0].trial)

    @property
    def rows(self) -> pd.DataFrame:
        rows = pd.DataFrame([finalist.row() for finalist in self.finalists])
        return rows.assign(near=self.goal_is_met)

    @property
    def screened_rows(self) -> pd.DataFrame:
        rows = [
            trial.candidate.swept.identity
            | {"games": trial.deals, "win_rate": trial.rate.value}
            | {"skill_gap": trial.skill_gap.value}
            for trial in self.screened
        ]
        return pd.DataFrame(rows)


def _finalists(
    brief: DesignBrief, runner: Runner, trials: Sequence[GameTrial], folder: Path
) -> list[Finalist]:
    """A deal that a player has won is winnable, even where the solver gave up."""
    deals = brief.deals[:_SOLVED_DEALS]
    requests = [Request(Solve(trial.candidate.game, brief.budget), deals) for trial in trials]
    finalists = []
    for trial, rows in zip(trials, runner.tables(requests, "solving"), strict=True):
        verdicts = np.where(trial.won_by_any[: len(deals)], WINNABLE, rows["verdict"].to_pylist())
        winnable, unknown = int((verdicts == WINNABLE).sum()), int((verdicts == UNKNOWN).sum())
        share = winnable_share(winnable, unknown, len(deals))
        finalists.append(Finalist(trial, trial.candidate.save(folder), share, unknown, len(deals)))
    return finalists


def _measured(
    brief: DesignBrief, runner: Runner, chosen: Iterable[GameTrial]
) -> dict[Candidate, GameTrial]:
    lineups = dict.fromkeys(candidates_of(chosen), brief.testers)
    return play_trials(runner, lineups, brief.deals, brief.seed, "measuring")


def _measured_on_each_side(
    brief: DesignBrief, runner: Runner, trials: Sequence[GameTrial]
) -> dict[Candidate, GameTrial]:
    """On fresh deals the nearest game may cross to the other side. Then the next is measured."""
    goal = brief.goal
    measured: dict[Candidate, GameTrial] = {}
    while not any(map(goal.is_met_by, measured.values())):
        sides_done = set(map(goal.is_easier_than, measured.values()))
        left = [
            trial
            for trial in trials
            if trial.candidate not in measured and goal.is_easier_than(trial) not in sides_done
        ]
        if not left:
            break
        measured |= _measured(brief, runner, goal.nearest(left))
    return measured


def find_games(brief: DesignBrief, runner: Runner) -> DesignResult:
    """The games' files go to the runner's folder."""
    assert runner.store
    folder, goal = runner.store.folder, brief.goal
    with dataclasses.replace(runner, out=folder / SEARCH_FOLDER) as searcher:
        screening = Screening(
            searcher, goal, brief.testers, brief.count, brief.screened_deals, brief.seed
        )
        screened = screening.screen(brief.space.candidates)
        tried = screening.confirm(screened)
        measured = _measured(brief, runner, filter(goal.is_met_by, tried))
        if not any(map(goal.is_met_by, measured.values())):
            latest = screening.confirm_nearest([*screened, *tried])
            measured |= _measured_on_each_side(brief, runner, latest)
    trials = list(measured.values())
    near = sorted(filter(goal.is_met_by, trials), key=lambda trial: -trial.skill_gap.value)
    best = near[: brief.count] or goal.nearest(trials)
    return DesignResult(brief, screened, trials, _finalists(brief, runner, best, folder))
