"""`pauchok export`"""

import json

import click

from pauchok.cli import options


@click.command(short_help="Print stored results, one row a game.")
@click.argument("folder", metavar="DIR")
@click.option(
    "--table",
    type=click.Choice(["games", "verdicts"], case_sensitive=False),
    help="Which rows. [the games, if there are any]",
)
@options.output_format("csv", "csv", "json")
def export(folder: str, table: str | None, form: str) -> None:
    """Print every stored row as CSV or JSON, without holding them all in memory.

    \b
    Example:
      pauchok export results --format csv > games.csv
    """
    from pauchok.engine.running.frames import PUBLIC_COLUMNS
    from pauchok.engine.storage.populations import POPULATION
    from pauchok.engine.storage.reader import Stored
    from pauchok.engine.storage.tables import GAMES, MAIN_TABLES
    from pauchok.reports.tables import csv_lines

    stored = Stored(folder)
    kind = MAIN_TABLES[table] if table else stored.main_kind
    columns, joint = PUBLIC_COLUMNS[kind.name], ""
    games = stored.tables(GAMES, complain=False)
    if kind == GAMES and any(rows["luck"].null_count < len(rows) for rows in games):
        columns = [*columns, "luck"]
    if stored.needs_population_column:
        columns = [*columns, POPULATION]
    click.echo(csv_lines([columns]) if form == "csv" else "[", nl=False)
    for part in stored.tables_with_populations(kind):
        for batch in part.select(columns).to_batches(10_000):
            rows = batch.to_pylist()
            text = (
                csv_lines(row.values() for row in rows)
                if form == "csv"
                else joint + json.dumps(rows)[1:-1]
            )
            click.echo(text, nl=False)
            joint = ",\n"
    click.echo("" if form == "csv" else "]\n", nl=False)
