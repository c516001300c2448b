"""The names of stages, kinds of mistake and habits. Pass each through `gettext`."""

from pauchok.engine.game.variants import Variant
from pauchok.engine.studies.review.measures import Habit, Mistake, Stage
from pauchok.reports.language import deferred

_STAGES = {
    Stage.OPENING: deferred("up to the first deal"),
    Stage.MIDDLE: deferred("between deals"),
    Stage.ENDING: deferred("with the stock out"),
}
_STAGES_WITH_A_WASTE = {
    Stage.OPENING: deferred("in the first pass"),
    Stage.MIDDLE: deferred("with the stock seen"),
    Stage.ENDING: deferred("with every card seen"),
}
MISTAKES = {
    Mistake.DEAL: deferred("dealing too soon"),
    Mistake.OFF_SUIT: deferred("a wrong build off suit"),
    Mistake.IN_SUIT: deferred("a wrong build in suit"),
    Mistake.TO_EMPTY_COLUMN: deferred("a wrong use of an empty column"),
    Mistake.TO_FOUNDATION: deferred("a wrong move to a foundation"),
}
HABITS = {
    Habit.OFF_SUIT: deferred("builds that are off suit"),
    Habit.EARLY_DEAL: deferred("deals made with a move in hand"),
    Habit.SPENT_COLUMN: deferred("turns that spend an empty column"),
}
_ONLY_KIND_OF_BUILD = {"same-suit": Mistake.IN_SUIT, "alternate-colours": Mistake.OFF_SUIT}


def stages_in(variant: Variant) -> dict[Stage, str]:
    return _STAGES_WITH_A_WASTE if variant.has_waste else _STAGES


def mistakes_in(variant: Variant) -> dict[Mistake, str]:
    """Only those that its rules leave room for."""
    kinds = dict(MISTAKES)
    if not variant.one_by_one:
        del kinds[Mistake.TO_FOUNDATION]
    if build := _ONLY_KIND_OF_BUILD.get(variant.build):
        del kinds[Mistake.IN_SUIT if build is Mistake.OFF_SUIT else Mistake.OFF_SUIT]
        kinds[build] = deferred("a wrong build")
    return kinds


def habits_in(variant: Variant) -> dict[Habit, str]:
    """Building off suit is no habit where the rules leave no choice."""
    forced = [Habit.OFF_SUIT] if variant.build in _ONLY_KIND_OF_BUILD else []
    return {habit: label for habit, label in HABITS.items() if habit not in forced}
