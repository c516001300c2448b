"""`pauchok deal`"""

import itertools
import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.engine.errors import InputError

if TYPE_CHECKING:
    from pauchok.engine.formats.starts import Start

_BATCH = 1000


def _many(flags: options.Flags) -> Iterator["Start"]:
    from pauchok.engine.formats.starts import Start
    from pauchok.engine.game.deals import OwnDeals
    from pauchok.engine.game.decks import opening_position

    for game, deals in options.plan_from(flags).listed_deals(narrow=True).items():
        for first in range(0, len(deals), _BATCH):
            batch = deals[first : first + _BATCH]
            for index, deck in enumerate(batch.decks(game)):
                position = opening_position(game, deck)
                if isinstance(batch, OwnDeals):
                    yield Start(position, label=batch.labels[index])
                else:
                    yield Start(position, batch.numbers[index])


def _text(start: "Start", form: str, first: bool) -> str:
    from pauchok.engine.formats.boards.columns import pysol_text
    from pauchok.engine.formats.layouts import solvitaire_record
    from pauchok.engine.game.decks import dealing_order_text
    from pauchok.engine.game.position import describe, game_of

    game, key = game_of(start.position), start.number or start.label
    if form == "json":
        named = {"variant": game.variant.name, "suits": game.suits, "deal": start.number}
        if game.labels:
            named["rules"] = game.rules_label
        label = {} if start.label is None else {"label": start.label}
        return json.dumps(named | label | describe(start.position))
    if form == "solvitaire":
        return json.dumps(solvitaire_record(start.position))
    if form == "pysol":
        return pysol_text(start.position)
    if form == "csv":
        from pauchok.reports.tables import csv_lines

        heading = [["id", "cards"]] if first else []
        return csv_lines([*heading, [key, dealing_order_text(start.position)]]).rstrip("\n")
    title = game.title if key is None else f"{game.title}, {start.name}"
    return ("" if first else "\n") + f"# {title}\n{start.position}"


@click.command(short_help="Show a deal, or read a typed board back.")
@click.argument("number", required=False, metavar="[N]")
@options.one_game
@options.board
@options.deals
@options.output_format("table", "table", "csv", "json", "solvitaire", "pysol")
def deal(number: str | None, form: str, **flags: Any) -> None:
    """Show deal N with every card, in the notation that --board reads.

    For a range of deals, JSON is one line a deal, and --deals-from reads each format back.
    `solvitaire` and `pysol` are the forms that those programs read.

    \b
    Examples:
      pauchok deal 1 --suits 4
      pauchok deal --deals 100 --format json
    """
    from pauchok.cli.positions import find_start

    ranged = flags["deals"] or flags["first_deal"]
    if ranged and (number or flags["board"]):
        raise InputError("give one deal or a range of deals, not both.")
    if form == "csv" and flags["board"]:
        raise InputError("a board has no dealing order for CSV. Use --format table or json.")
    many = ranged or (flags["deals_from"] and number is None)
    starts: Iterable[Start] = (
        _many(flags) if many else [find_start(number, flags, unseen=form in ("table", "json"))]
    )
    if form == "pysol":
        starts = list(itertools.islice(starts, 2))
        if len(starts) > 1:
            raise InputError("PySolFC takes one board in a file. Give one deal's number.")
    for index, start in enumerate(starts):
        click.echo(_text(start, form, index == 0))
