"""`pauchok grade`"""

from typing import Any

import click

from pauchok.cli import options
from pauchok.engine.errors import InputError, whole_number

_PACK_COLUMNS = {
    "json": ["columns", "face_down", "stock", "cards", "moves"],
    "csv": ["cards", "moves"],
}


def _pack(flags: options.Flags, budget: int, size: str, levels: tuple[str, ...]) -> None:
    import pandas as pd

    from pauchok.cli import output
    from pauchok.engine.studies.grade import grading
    from pauchok.engine.studies.grade.panel import GRADE_COLUMNS
    from pauchok.reports.text import grades_table

    wanted = dict.fromkeys(grading.parse_levels(levels), whole_number("--pack", size, 1, 10**6))
    plan = options.plan_from(flags)
    seed, by_game = plan.seed, plan.deals_by_game(grading.PACK_SEARCH_CAP, narrow=True)
    with options.runner_from(flags) as runner:
        packs = [
            grading.pick_pack(runner, game, deals, seed, budget, wanted)
            for game, deals in by_game.items()
        ]
        pack = pd.concat(packs, ignore_index=True)
        columns = [*GRADE_COLUMNS, *_PACK_COLUMNS.get(flags["form"], ())]
        output.show(pack[columns], flags["form"], lambda: grades_table(pack, by_game))
        output.save_table(flags, "pack", pack[[*GRADE_COLUMNS, *_PACK_COLUMNS["csv"]]])
        output.save_summary(flags)


def _grade_all(flags: options.Flags, budget: int) -> None:
    import pandas as pd

    from pauchok.cli import output
    from pauchok.engine.studies.grade import grading
    from pauchok.engine.studies.grade.panel import GRADE_COLUMNS
    from pauchok.reports.text import grades_table, shuffler_sentence

    plan = options.plan_from(flags)
    seed, by_game = plan.seed, plan.deals_by_game(narrow=True)
    with options.runner_from(flags) as runner:
        graded = {
            game: grading.grade(runner, game, deals, seed, budget)
            for game, deals in by_game.items()
        }
        grades = pd.concat(graded.values(), ignore_index=True)[GRADE_COLUMNS]
        output.show(grades, flags["form"], lambda: grades_table(grades, by_game))
        for game, rows in graded.items() if flags["deals_from"] else ():
            gap, fair_deals = grading.shuffler_gap(runner, game, rows, seed)
            click.echo(
                shuffler_sentence(game, len(rows), fair_deals, gap), err=flags["form"] != "table"
            )
        output.save_table(flags, "grades", grades)
        output.save_summary(flags)


@click.command(short_help="Rate deals by difficulty, and pick packs of them.")
@options.one_game
@options.deals
@click.option("--pack", metavar="N", help="Pick N deals of each level, all proved winnable.")
@click.option("--levels", multiple=True, metavar="NAME", help="A pack's levels. [easy,medium,hard]")
@click.option("--budget", metavar="N", help="The solver's positions for each deal. [200,000]")
@options.seed
@options.workers
@options.out
@options.output_format()
def grade(pack: str | None, levels: tuple[str, ...], budget: str | None, **flags: Any) -> None:
    """Give each deal a difficulty from 0 to 1, from thirty honest plays at three strengths.

    The levels are easy, medium, hard and brutal. With --deals-from it also says whether the deals
    are easier or harder than fair shuffles. With --pack, --deals is the most to look through,
    100,000 unless given, and CSV and JSON hold each deal's cards and a solution.

    \b
    Examples:
      pauchok grade --deals 100
      pauchok grade --pack 200 --format json > pack.json
    """
    from pauchok.engine.running.plans import solver_budget
    from pauchok.engine.studies.grade.grading import SOLVER_BUDGET

    if levels and pack is None:
        raise InputError("--levels belongs to a pack. Add --pack with its size.")
    if pack is None:
        _grade_all(flags, solver_budget(budget, SOLVER_BUDGET))
    else:
        _pack(flags, solver_budget(budget, SOLVER_BUDGET), pack, levels)
