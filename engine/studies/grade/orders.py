"""What `grade` is asked for: every deal's grade, a pack, a calendar or a campaign."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from pauchok.engine.errors import InputError, unknown_name, whole_number
from pauchok.engine.game.deals import DEFAULT_DEALS, Deals
from pauchok.engine.game.terms import LEVELS, UNDO
from pauchok.engine.game.variants import Game, split_names
from pauchok.engine.players.records import CASUAL, is_model
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.frames import DEAL, GAME
from pauchok.engine.running.given_deals import with_repeats
from pauchok.engine.running.plans import Plan, solver_budget
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play
from pauchok.engine.studies.grade.campaigns import DEFAULT_RAMP, MOST_STEPS, Campaign, parse_ramp
from pauchok.engine.studies.grade.grading import CHANCE_COLUMNS, SOLVER_BUDGET, GapFromFair, Grader
from pauchok.engine.studies.grade.picking import Calendar, Pack, parse_dates, with_layouts
from pauchok.engine.studies.grade.tallies import makes_random_choices

GRADE_COLUMNS = [*GAME, *DEAL, "difficulty", "level", "verdict"]
LAYOUT_COLUMNS = ["columns", "face_down", "stock"]
_LARGEST_PACK = 10**6

Picker = Pack | Calendar | Campaign


@dataclass(frozen=True)
class Grades:
    """Of one game."""

    game: Game
    rows: pd.DataFrame  # with the public columns alone
    player: str | None  # None is the panel
    by_a_model: bool
    always_or_never: bool
    gap: GapFromFair | None


def _parse_levels(names: object) -> list[str]:
    levels = [name.lower() for name in split_names(names)]
    for level in levels:
        if level not in LEVELS:
            raise unknown_name("level", level, LEVELS)
    return [level for level in LEVELS if level in levels]


def picker_of(
    *, pack: object, levels: object, calendar: object, days: object, campaign: object, ramp: object
) -> Picker | None:
    """From values as a user gave them. None is not given."""
    ways = {"--pack": pack, "--calendar": calendar, "--campaign": campaign}
    if len(given := [flag for flag, value in ways.items() if value is not None]) > 1:
        raise InputError(f"{' and '.join(given)} each pick deals in their own way. Keep one.")
    if days is not None and calendar is None:
        raise InputError("--days belongs to a calendar. Add --calendar with its first date.")
    if ramp is not None and campaign is None:
        raise InputError("--ramp belongs to a campaign. Add --campaign with its number of levels.")
    if levels and campaign is not None:
        raise InputError("a campaign follows its --ramp, and takes no --levels. Leave them out.")
    if pack is not None:
        return Pack(whole_number("--pack", pack, 1, _LARGEST_PACK), _parse_levels(levels))
    if calendar is not None:
        return Calendar(parse_dates(calendar, days), _parse_levels(levels))
    if campaign is not None:
        steps = whole_number("--campaign", campaign, 1, MOST_STEPS)
        return Campaign(parse_ramp(DEFAULT_RAMP if ramp is None else ramp, steps))
    if levels:
        raise InputError("--levels belongs to a pack or a calendar. Add --pack or --calendar.")
    return None


def _honest_player(plan: Plan) -> AnyPlayer:
    if len(plan.players) > 1:
        raise InputError("grades are for one player at a time. Keep one --player.")
    (player,) = plan.load_players()
    if player.mode == UNDO:
        raise InputError(
            f"a chance is of honest play, and {player.name} takes moves back. Leave out its undos."
        )
    return player


@dataclass(frozen=True)
class Order:
    deals: Mapping[Game, Deals]
    seed: int
    budget: int
    player: AnyPlayer | None
    picker: Picker | None

    @classmethod
    def of(cls, plan: Plan, picker: Picker | None, budget: object) -> "Order":
        if isinstance(picker, Campaign) and not plan.players:
            plan = replace(plan, players=(CASUAL,))
        return cls(
            seed=plan.seed,
            budget=solver_budget(budget, SOLVER_BUDGET),
            player=_honest_player(plan) if plan.players else None,
            picker=picker,
            deals=plan.deals_by_game(picker.most_deals if picker else DEFAULT_DEALS, narrow=True),
        )

    @property
    def name(self) -> str:
        return self.picker.name if self.picker else "grades"

    def _fill_one(self, runner: Runner, game: Game, against_fair: bool) -> Grades:
        play = Play(game, self.player, self.seed) if self.player else None
        always_or_never = play is not None and not makes_random_choices(runner, play)
        grader = Grader(runner, game, self.seed, self.budget, play, always_or_never)
        deals, gap = self.deals[game], None
        columns = GRADE_COLUMNS + (CHANCE_COLUMNS if play else [])
        if self.picker:
            rows = with_layouts(game, deals, self.picker.pick(grader, deals))
            columns = [*self.picker.first_columns, *columns, *LAYOUT_COLUMNS, "cards", "moves"]
        else:
            distinct = grader.grade(deals)
            gap = grader.gap_from_fair(distinct) if against_fair else None
            rows = with_repeats(distinct, deals)
        name = self.player.name if self.player else None
        by_a_model = self.player is not None and is_model(self.player)
        return Grades(game, rows[columns], name, by_a_model, always_or_never, gap)

    def fill(self, runner: Runner, against_fair: bool = False) -> list[Grades]:
        """`against_fair` also sets graded deals against fair shuffles."""
        return [self._fill_one(runner, game, against_fair) for game in self.deals]


def all_rows(graded: list[Grades]) -> pd.DataFrame:
    return pd.concat([grades.rows for grades in graded], ignore_index=True)
