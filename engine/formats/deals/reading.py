"""Telling a deal file's form, and finding its deals for each game."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals import lists, number_tables, records, sheets
from pauchok.engine.formats.deals.games import WrittenDeals
from pauchok.engine.formats.deals.written import FORMS
from pauchok.engine.formats.json_values import json_start
from pauchok.engine.formats.sources import Source, counted, number_spans
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.variants import Game, GameChoice, Variant
from pauchok.engine.textfiles import CODE_PAGES, KILOBYTE, display_name

DEAL_FILE_LIMIT = 256 * KILOBYTE * KILOBYTE

DealFiles = str | Path | Iterable[str | Path]

_log = logging.getLogger("pauchok")


def _written_deals(source: Source, choice: GameChoice) -> WrittenDeals:
    sheets.refuse_numbered_cards(source)
    if (start := json_start(source)) is not None:
        return records.read_json(source, start)
    if records.is_printed(source):
        return records.read_printed(source)
    if (start := sheets.first_deck(source)) is not None:
        return sheets.read_sheet(source, start)
    if (start := sheets.first_lone_card(source)) is not None:
        return sheets.read_card_lines(source, start)
    if (start := number_tables.first_log_row(source)) is not None:
        return number_tables.read_pysol_log(source, start, choice)
    if header := number_tables.number_header(source):
        return number_tables.read_table(source, header)
    return lists.ListReader(source).read()


def _checked_deals(source: Source, choice: GameChoice) -> WrittenDeals:
    written = _written_deals(source, choice)
    if not written:
        raise source.refusal(f"it holds no deals. {FORMS}")
    source.summary = f"Read {counted(len(written), 'deal')} from {written.origin}."
    return written


def _usual_rounds(variant: Variant) -> list[list[int]]:
    rounds: list[list[int]] = []
    for column in variant.dealing_order:
        if not rounds or column < rounds[-1][-1]:
            rounds.append([])
        rounds[-1].append(column + 1)
    return rounds


def _order_note(variant: Variant) -> str:
    """A bare list of cards may come from a program that deals them in another order."""
    rounds = variant.keys.get("rounds") or _usual_rounds(variant)
    stock = ", and the rest are the stock" if variant.stock else ""
    return (
        f"the cards are taken in {variant.title}'s dealing order: a card each to columns "
        f"{'; '.join(map(number_spans, rounds))}{stock}. For another order, give `rounds` in a "
        "game file."
    )


def deals_in(source: Source, choice: GameChoice, narrow: bool = False) -> dict[Game, OwnDeals]:
    with source:
        written = _checked_deals(source, choice)
        found = written.for_games(choice, narrow)
        if written.origin == sheets.CARD_LINES:
            for variant in dict.fromkeys(game.variant for game in found):
                source.warn(_order_note(variant))
        return found


def deal_files(paths: DealFiles) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)


def _joined(earlier: OwnDeals, later: OwnDeals, name: str) -> OwnDeals:
    """A deal that both hold counts once. Ids that clash, as row numbers do, get the file's name."""
    places = {label: place for place, label in enumerate(earlier.labels)}
    shared = {n: places[label] for n, label in enumerate(later.labels) if label in places}
    if (later.cards[list(shared)] != earlier.cards[list(shared.values())]).any():
        renamed = OwnDeals([f"{name}:{label}" for label in later.labels], later.cards)
        _log.warning(
            f"Note: {name}: an earlier file has the same ids for other cards, so these are known "
            f"as {quote(renamed.labels[0])} and so on."
        )
        return _joined(earlier, renamed, name)
    if shared:
        repeats = counted(len(shared), "deal")
        _log.warning(f"Note: {name}: skipped {repeats} that an earlier file holds too.")
    new = later.pick([n for n in range(len(later)) if n not in shared])
    return OwnDeals([*earlier.labels, *new.labels], np.concatenate([earlier.cards, new.cards]))


def _read_files(
    paths: DealFiles, encoding: str | None, read: Callable[[Source], dict[Game, OwnDeals]]
) -> dict[Game, OwnDeals]:
    found: dict[Game, OwnDeals] = {}
    for path in deal_files(paths):
        name = Path(display_name(path)).name
        source = Source.open(path, encoding, DEAL_FILE_LIMIT, CODE_PAGES)
        for game, deals in read(source).items():
            found[game] = _joined(found[game], deals, name) if game in found else deals
    return found


def read_deals(
    paths: DealFiles, choice: GameChoice, narrow: bool = False, encoding: str | None = None
) -> dict[Game, OwnDeals]:
    """`narrow` is for a command about one game: what is not named is then each file's own."""
    choice.games()  # a wrong name is not the file's fault
    return _read_files(paths, encoding, lambda source: deals_in(source, choice, narrow))


def read_decks(paths: DealFiles, choice: GameChoice, encoding: str | None = None) -> OwnDeals:
    """One game's decks, with all the suits that the files tell apart."""

    def read(source: Source) -> dict[Game, OwnDeals]:
        with source:
            written = _checked_deals(source, choice)
            suits = choice.suits or (4 if written.leaves_suits_open else None)
            return written.for_games(choice._replace(suits=suits), narrow=True)

    choice.games()
    found = _read_files(paths, encoding, read)
    if len(found) > 1:
        held = "; ".join(game.title for game in found)
        raise InputError(f"these deals are for {held}. Choose one with --variant and --suits.")
    return next(iter(found.values()))
