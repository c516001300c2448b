"""The names of stages, kinds of mistake and habits. Pass each through `gettext`."""

from pauchok.engine.studies.review.measures import Habit, Mistake, Stage
from pauchok.reports.language import deferred

STAGES = {
    Stage.OPENING: deferred("up to the first deal"),
    Stage.MIDDLE: deferred("between deals"),
    Stage.ENDING: deferred("with the stock out"),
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
