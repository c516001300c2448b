"""Telling a deal file's form, and finding its deals for each game."""

from pathlib import Path

from pauchok.engine.errors import InputError
from pauchok.engine.formats.deals import lists, number_tables, printed, pysol_logs, records, sheets
from pauchok.engine.formats.deals.written import FORMS, WrittenNumbers
from pauchok.engine.formats.json_values import json_start
from pauchok.engine.formats.sources import Source, counted
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.textfiles import KILOBYTE

DEAL_FILE_LIMIT = 256 * KILOBYTE * KILOBYTE


def _written_deals(source: Source, choice: GameChoice) -> records.Written:
    if (start := json_start(source)) is not None:
        return records.read_json(source, start)
    if printed.is_printed(source):
        return printed.read_printed(source)
    if (start := sheets.first_deck(source)) is not None:
        return sheets.read_sheet(source, start)
    if (start := pysol_logs.first_row(source)) is not None:
        return pysol_logs.read_log(source, start, choice)
    if header := number_tables.number_header(source):
        return number_tables.read_table(source, header)
    return lists.read_list(source)


def _checked_deals(source: Source, choice: GameChoice) -> records.Written:
    written = _written_deals(source, choice)
    if not written:
        raise source.refusal(f"it holds no deals. {FORMS}")
    source.summary = f"Read {counted(len(written), 'deal')} from {written.origin}."
    return written


def deals_in(source: Source, choice: GameChoice, narrow: bool = False) -> dict[Game, OwnDeals]:
    with source:
        return _checked_deals(source, choice).for_games(choice, narrow)


def read_deals(
    path: str | Path, choice: GameChoice, narrow: bool = False, encoding: str | None = None
) -> dict[Game, OwnDeals]:
    """`narrow` is for a command about one game: what is not named is then the file's own."""
    choice.games()  # a wrong name is not the file's fault
    return deals_in(Source.open(path, encoding, DEAL_FILE_LIMIT), choice, narrow)


def read_decks(path: str | Path, choice: GameChoice, encoding: str | None = None) -> OwnDeals:
    """One game's decks, with all the suits that the file tells apart."""
    choice.games()
    with Source.open(path, encoding, DEAL_FILE_LIMIT) as source:
        written = _checked_deals(source, choice)
        if isinstance(written, WrittenNumbers):
            choice = choice._replace(suits=choice.suits or 4)
        found = written.for_games(choice, narrow=True)
        if len(found) > 1:
            held = "; ".join(game.title for game in found)
            raise InputError(f"its deals are for {held}. Choose one with --variant and --suits.")
        return next(iter(found.values()))
