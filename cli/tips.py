"""`pauchok tips`"""

from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


@click.command(short_help="Show, measure or find advice that a person can learn by heart.")
@click.argument("file", required=False, metavar="[LIST.toml]")
@options.one_game
@click.option("--count", metavar="N", help="Search for the best list of at most N tips.")
@click.option("--out", metavar="FILE", help="Where the search saves its list. [best-N.toml]")
@click.option("--generations", metavar="N", help="Of the search, with 100 trials each. [50]")
@click.option("--time-limit", metavar="SECONDS", help="For the search. [80]")
@click.option("--deals", metavar="N", help="How many deals to measure the list on. [10,000]")
@click.option("--first-deal", metavar="K", help="Where the range of deals starts. [1]")
@options.deals_from
@click.option("--seed", metavar="N", help="For the search's random choices. [0]")
@options.workers
@options.output_format("table", "table", "csv", "json", "html")
@lang
def tips(file: str | None, form: str, **flags: Any) -> None:
    """Print a list of tips as a sheet, with its win rate and what each tip is worth.

    The list is your file's, or else the shipped five. With --count, a search on training deals
    first improves on it. The same command resumes, also with more --generations.

    \b
    Examples:
      pauchok tips --suits 2
      pauchok tips tips:count=3 --variant spidike --format html > sheet.html
      pauchok tips mine.toml --suits 1
      pauchok tips --count 5 --variant my-game.toml --out five.toml
    """
    import pandas as pd

    from pauchok.cli import output
    from pauchok.engine.studies.tips.study import SearchLimits, TipsStudy
    from pauchok.reports.tips.sheet import sheet_html, sheet_record, sheet_text

    count = flags["count"]
    out = flags["out"] or (count and f"best-{count}.toml")
    limits = SearchLimits(count, flags["generations"], flags["time_limit"], out)
    study = TipsStudy.of(options.plan_from(flags | {"players": [file] if file else None}), limits)
    with options.runner_from(flags | {"out": None}) as runner:
        measured = study.run(runner)
    if study.target:
        output.note(f"Saved {study.target}")
    if form == "html":
        click.echo(sheet_html(measured))
    elif form == "json":
        output.show_json(sheet_record(measured))
    else:
        record = sheet_record(measured)
        rows = pd.DataFrame(record.pop("tips")).assign(**record)
        output.show(rows, form, lambda: sheet_text(measured))
