"""Printing results, and saving the files that go with a stored run."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import pandas as pd

from pauchok.cli.options import Flags
from pauchok.engine.running.frames import records, stored_summary
from pauchok.engine.running.tasks import AnyRequest, legend_of
from pauchok.engine.storage.populations import POPULATION, population_of
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, VERDICTS
from pauchok.engine.writing import PLOT_ENDINGS, check_output_file, write_text
from pauchok.reports.tables import csv_text

note = logging.getLogger("pauchok").info


def show_json(value: Any) -> None:
    click.echo(json.dumps(value))


def show(frame: pd.DataFrame, form: str, as_table: Callable[[], str]) -> None:
    if form == "json":
        show_json(records(frame))
    else:
        click.echo(csv_text(frame) if form == "csv" else as_table() + "\n", nl=False)


def check_plot_file(flags: Flags) -> None:
    if flags["plot"]:
        check_output_file(Path(flags["plot"]), PLOT_ENDINGS)


def save_figures(flags: Flags, figures: Mapping[str, Callable[[], Any]]) -> None:
    """All go to the --out folder, and the first to the --plot file."""
    folder = Path(flags["out"], "figures") if flags["out"] and not flags["no_plot"] else None
    targets = [(folder / f"{name}.png", draw) for name, draw in figures.items()] if folder else []
    targets += [(Path(flags["plot"]), next(iter(figures.values())))] if flags["plot"] else []
    for path, draw in targets:
        from pauchok.reports.plots.style import save_figure

        save_figure(draw(), path)
        note(f"Saved {path}")


def save_table(flags: Flags, name: str, frame: pd.DataFrame) -> None:
    if flags["out"]:
        write_text(Path(flags["out"], "tables", f"{name}.csv"), csv_text(frame))


def save_summary(flags: Flags) -> None:
    """`summary.csv` covers all that the folder holds, whichever command put it there."""
    if flags["out"]:
        stored = Stored(flags["out"])
        rates, shares = stored_summary(stored, GAMES), stored_summary(stored, VERDICTS)
        main = rates if stored.main_kind == GAMES else shares
        write_text(stored.folder / "summary.csv", csv_text(main))
        if len(shares):
            save_table(flags, "winnable", shares)
        note(f"Saved {stored.folder / 'summary.csv'}")


def with_population(summary: pd.DataFrame, requests: Sequence[AnyRequest]) -> pd.DataFrame:
    return summary.assign(**{POPULATION: population_of(requests[0].deals)})


def rates_figure(summary: pd.DataFrame, requests: Sequence[AnyRequest], title: str = "") -> Any:
    from pauchok.reports.plots.rates import plot_shares

    return plot_shares(with_population(summary, requests), legend_of(requests), title)
