"""`pauchok grade`"""

from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang

if TYPE_CHECKING:
    from pauchok.engine.studies.grade.orders import Grades

_PICKING = ("pack", "levels", "calendar", "days", "campaign", "ramp")


def _ramp_figure(campaigns: "list[Grades]") -> Any:
    from pauchok.reports.plots.ramp import plot_ramp

    return plot_ramp(campaigns)


@click.command(short_help="Rate deals by difficulty, and pick packs, calendars and campaigns.")
@options.one_game
@options.deals
@click.option(
    "--player",
    "players",
    multiple=True,
    metavar="SPEC",
    help="Give each deal's chance for this honest player. [casual for a campaign]",
)
@click.option("--pack", metavar="N", help="Pick N deals of each level, all proved winnable.")
@click.option("--levels", multiple=True, metavar="NAME", help="A pack's levels. [easy,medium,hard]")
@click.option("--calendar", metavar="DATE", help="Pick a deal a day from DATE, such as 2027-01-01.")
@click.option("--days", metavar="N", help="The calendar's length. [365]")
@click.option("--campaign", metavar="N", help="Pick N deals whose chances fall evenly.")
@click.option("--ramp", metavar="FIRST:LAST", help="A campaign's first and last chance. [90%:10%]")
@click.option("--budget", metavar="N", help="The solver's positions for each deal. [200,000]")
@click.option("--move-timeout", metavar="S", help="Seconds until a Python player has hung. [20]")
@options.seed
@options.workers
@options.out
@options.plots
@options.output_format()
@lang
def grade(form: str, **flags: Any) -> None:
    """Give each deal a difficulty from 0 to 1, and a level: easy, medium, hard or brutal.

    A panel of bots plays each deal thirty times. With --player, that player does, a hundred times,
    and each deal gets its chance of a win. With --deals-from it also says whether the deals are
    easier or harder than fair shuffles.

    The deals of a pack, a calendar or a campaign are proved winnable, and CSV and JSON hold their
    cards and solutions. A calendar gets harder from Monday to Sunday. --deals is then the most to
    look through: 100,000 unless given, or for a campaign 200 a level and at least 6,000.

    \b
    Examples:
      pauchok grade --deals 100
      pauchok grade --deals 100 --player casual
      pauchok grade --campaign 30 --ramp 90%:10% --plot ramp.png
      pauchok grade --pack 200 --format json > pack.json
      pauchok grade --calendar 2027-01-01 --days 365 --format csv > daily.csv
    """
    from pauchok.api.sites import plot_file
    from pauchok.cli import output
    from pauchok.engine.studies.grade.campaigns import Campaign
    from pauchok.engine.studies.grade.orders import LAYOUT_COLUMNS, Order, all_rows, picker_of
    from pauchok.reports.grade_text import grade_notes, grades_text

    picker = picker_of(**{name: flags[name] for name in _PICKING})
    plot_file(flags["plot"], picker)
    order = Order.of(options.plan_from(flags), picker, flags["budget"])
    with options.runner_from(flags) as runner:
        graded = order.fill(runner, against_fair=bool(flags["deals_from"]))
        rows = all_rows(graded)
        flat = rows.drop(columns=LAYOUT_COLUMNS, errors="ignore")
        shown = rows if form == "json" else flat
        output.show(shown, form, lambda: "\n\n".join(map(grades_text, graded)))
        if form != "table":
            for note in dict.fromkeys(note for grades in graded for note in grade_notes(grades)):
                click.echo(note, err=True)
        output.save_table(flags, order.name, flat)
        output.save_summary(flags)
        if isinstance(picker, Campaign):
            output.save_figures(flags, {"ramp": lambda: _ramp_figure(graded)})
