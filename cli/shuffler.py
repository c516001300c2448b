"""`pauchok shuffler`"""

from pathlib import Path
from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


@click.command(short_help="Test a file of deals for a faulty shuffle.")
@click.argument("file", metavar="FILE")
@click.option("--variant", metavar="NAME", help="The game, if the file does not show it.")
@click.option("--suits", metavar="N", help="1, 2 or 4. [as in the file]")
@options.encoding
@options.once("--plot", metavar="FILE", help="Save the heat map as PNG, SVG or PDF.")
@options.output_format()
@lang
def shuffler(file: str, form: str, **flags: Any) -> None:
    """Look for repeated decks, cards that favour places, and order left over from a new deck.

    FILE is any file that --deals-from reads. The verdict is faulty, no fault found or too few
    deals, and it says how small a fault so many deals could have shown.

    \b
    Example:
      pauchok shuffler site.csv --plot shuffle.png
    """
    import pandas as pd

    from pauchok.cli import output
    from pauchok.engine.formats.deals.reading import read_decks
    from pauchok.engine.game.variants import GameChoice
    from pauchok.engine.studies.shuffler import audit
    from pauchok.reports.shuffler import audit_record, audit_text

    output.check_plot_file(flags)
    found = audit(read_decks(file, GameChoice(flags["variant"], flags["suits"]), flags["encoding"]))
    record = audit_record(found)
    if form == "json":
        output.show_json(record)
    else:
        tests = pd.DataFrame(record.pop("tests"))
        output.show(tests.assign(**record), form, lambda: audit_text(found))
    if flags["plot"]:
        from pauchok.reports.plots.shuffler import draw_heat_map
        from pauchok.reports.plots.style import save_figure

        save_figure(draw_heat_map(found), Path(flags["plot"]))
        output.note(f"Saved {flags['plot']}")
