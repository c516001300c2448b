"""`pauchok grade`"""

from typing import Any

import click

from pauchok.cli import options


@click.command(short_help="Rate deals by difficulty, and pick packs and calendars of them.")
@options.one_game
@options.deals
@click.option("--pack", metavar="N", help="Pick N deals of each level, all proved winnable.")
@click.option("--calendar", metavar="DATE", help="Pick a deal a day from DATE, such as 2027-01-01.")
@click.option("--days", metavar="N", help="The calendar's length. [365]")
@click.option("--levels", multiple=True, metavar="NAME", help="A pack's levels. [easy,medium,hard]")
@click.option("--budget", metavar="N", help="The solver's positions for each deal. [200,000]")
@options.seed
@options.workers
@options.out
@options.output_format()
def grade(form: str, **flags: Any) -> None:
    """Give each deal a difficulty from 0 to 1, from thirty honest plays at three strengths.

    The levels are easy, medium, hard and brutal. With --deals-from it also says whether the deals
    are easier or harder than fair shuffles. A calendar's deals are proved winnable, and get harder
    from Monday to Sunday. With --pack or --calendar, --deals is the most to look through, 100,000
    unless given, and CSV and JSON hold each deal's cards and a solution.

    \b
    Examples:
      pauchok grade --deals 100
      pauchok grade --pack 200 --format json > pack.json
      pauchok grade --calendar 2027-01-01 --days 365 --format csv > daily.csv
    """
    from pauchok.cli import output
    from pauchok.engine.studies.grade.orders import LAYOUT_COLUMNS, Order
    from pauchok.reports.grade_text import gap_sentence, grades_table

    asked = {name: flags[name] for name in ("budget", "levels", "pack", "calendar", "days")}
    order = Order.of(options.plan_from(flags), **asked)
    with options.runner_from(flags) as runner:
        rows, gaps = order.fill(runner, against_fair=bool(flags["deals_from"]))
        flat = rows.drop(columns=LAYOUT_COLUMNS, errors="ignore")
        output.show(rows if form == "json" else flat, form, lambda: grades_table(rows, order.deals))
        for game, gap in gaps.items():
            click.echo(gap_sentence(game, gap), err=form != "table")
        name = "calendar" if order.dates else "pack" if order.pack else "grades"
        output.save_table(flags, name, flat)
        output.save_summary(flags)
