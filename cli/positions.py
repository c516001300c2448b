"""Finding the one position that `deal`, `play`, `replay` or `solve` is about."""

from typing import NamedTuple

from pauchok.cli.options import Flags
from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.boards import read_board
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.decks import opening_position
from pauchok.engine.game.position import Position, numbered_position
from pauchok.engine.game.variants import GameChoice


class Start(NamedTuple):
    position: Position
    number: int | None = None
    label: str | None = None

    @property
    def name(self) -> str:
        key = self.label if self.number is None else self.number
        return "the board" if key is None else f"deal {key}"


def game_choice(flags: Flags) -> GameChoice:
    return GameChoice(flags["variants"], flags["suits"], flags["rules"])


def _as_number(label: str) -> str:
    """A list knows `#617` as 617."""
    try:
        return str(parse_deal_number(label))
    except InputError:
        return label.removeprefix("#")


def _from_file(label: str, flags: Flags) -> Start:
    from pauchok.engine.formats.deals.reading import read_deals

    choice = game_choice(flags)
    found = read_deals(flags["deals_from"], choice, narrow=True, encoding=flags.get("encoding"))
    game = next(iter(found)) if len(found) == 1 else choice.one_game()
    labels = list(found[game].labels) if game in found else []
    if label not in labels:
        label = _as_number(label)
    if label not in labels:
        raise InputError(
            f"{flags['deals_from']} has no deal {quote(label)} of {game.title}. Check the id."
        )
    return Start(opening_position(game, found[game].cards[labels.index(label)]), label=label)


def find_start(deal: str | None, flags: Flags, unseen: bool = False) -> Start:
    if (deal is None) == (flags["board"] is None) or (flags["board"] and flags.get("deals_from")):
        raise InputError("give either a deal number or --board FILE.")
    if deal is None:
        return Start(read_board(flags["board"], game_choice(flags), unseen, flags.get("encoding")))
    if flags.get("deals_from"):
        return _from_file(deal, flags)
    number = parse_deal_number(deal)
    return Start(numbered_position(game_choice(flags).one_game(), number), number)
