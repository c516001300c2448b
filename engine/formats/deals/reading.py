"""Telling a deal file's form, and finding its deals for each game."""

from collections.abc import Mapping
from pathlib import Path

from pauchok.engine.errors import InputError, in_source
from pauchok.engine.formats.deals.layouts import JSON_START, read_layouts
from pauchok.engine.formats.deals.numbers import read_numbers
from pauchok.engine.formats.deals.sheets import first_deck_line, read_sheet
from pauchok.engine.formats.deals.written import WrittenDecks
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.textfiles import KILOBYTE, display_name, read_text

DEAL_FILE_LIMIT = 256 * KILOBYTE * KILOBYTE
_NO_DEALS = "it holds no deals. Give deal numbers, JSON Lines, or a CSV of ids and cards."


def _from_sheet(decks: WrittenDecks, choice: GameChoice, narrow: bool) -> dict[Game, OwnDeals]:
    """Where no game is named, the decks' size and suits choose among the usual ones."""
    if not choice.variants and decks.usual_size > 78:
        choice = choice._replace(variants="spider")
    games, used = choice.games(), decks.suits_used()
    if not choice.suits and (narrow or used < 4):
        games = choice._replace(variants=choice.variants or "spiderette", suits=used).games()
    return {game: decks.for_game(game) for game in games}


def _from_layouts(written: Mapping[Game, WrittenDecks], choice: GameChoice) -> dict[Game, OwnDeals]:
    """Each deal names its own game. Flags pick among those, or recast a file of a single game."""
    found: dict[Game, OwnDeals] = {}
    for own, decks in written.items():
        named = GameChoice(
            choice.variants or own.variant.name, choice.suits or own.suits, choice.rules
        )
        for game in named.games():
            same = (game.unchanged, game.suits) == (own.variant, own.suits)
            if same or (
                len(written) == 1 and game.variant.dealing_order == own.variant.dealing_order
            ):
                found[game] = decks.for_game(game)
    absent = set(choice.named_variants()) - {g.unchanged for g in found}
    if not found or absent:
        held = "; ".join(game.title for game in written)
        raise InputError(
            f"its deals are for {held}. Change --variant or --suits, or leave them out."
        )
    return found


def _parse_deals(text: str, choice: GameChoice, narrow: bool) -> dict[Game, OwnDeals]:
    if start := JSON_START.search(text, 0, 4 * KILOBYTE):
        if written := read_layouts(text, start.start()):
            return _from_layouts(written, choice)
        raise InputError(_NO_DEALS)
    lines = text.split("\n")
    if (first := first_deck_line(lines)) is not None:
        return _from_sheet(read_sheet(lines, first), choice, narrow)
    if numbers := read_numbers(text):
        games = (choice.for_one_game() if narrow else choice).games()
        return {game: OwnDeals.numbered(game, numbers) for game in games}
    raise InputError(_NO_DEALS)


def read_deals(path: str | Path, choice: GameChoice, narrow: bool = False) -> dict[Game, OwnDeals]:
    """`narrow` is for a command about one game: what is not named is then the file's own."""
    choice.games()  # a wrong name is not the file's fault
    text = read_text(path, DEAL_FILE_LIMIT)
    try:
        return _parse_deals(text, choice, narrow)
    except InputError as error:
        raise in_source(display_name(path), error) from None
