"""The position that one game starts from, and finding it by a deal's number or id."""

from pathlib import Path
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.deals import Deals, OwnDeals, single_deal
from pauchok.engine.game.decks import dealing_order_text, decks_of, opening_position
from pauchok.engine.game.position import Position, game_of, numbered_position
from pauchok.engine.game.variants import GameChoice


class Start(NamedTuple):
    position: Position
    number: int | None = None
    label: str | None = None

    @property
    def key(self) -> int | str | None:
        return self.label if self.number is None else self.number

    @property
    def name(self) -> str:
        return "the board" if self.key is None else f"deal {self.key}"

    @property
    def deals(self) -> Deals:
        """This one deal, for the runner. A board has none."""
        if self.number is not None:
            return single_deal(game_of(self.position), self.number)
        return OwnDeals([str(self.label)], decks_of([dealing_order_text(self.position)]))


def _as_number(label: str) -> str:
    """A list knows `#617` as 617."""
    try:
        return str(parse_deal_number(label))
    except InputError:
        return label.removeprefix("#")


def _from_file(label: str, choice: GameChoice, path: str | Path, encoding: str | None) -> Start:
    from pauchok.engine.formats.deals.reading import read_deals

    found = read_deals(path, choice, narrow=True, encoding=encoding)
    game = next(iter(found)) if len(found) == 1 else choice.one_game()
    labels = list(found[game].labels) if game in found else []
    if label not in labels:
        label = _as_number(label)
    if label not in labels:
        raise InputError(f"{path} has no deal {quote(label)} of {game.title}. Check the id.")
    return Start(opening_position(game, found[game].cards[labels.index(label)]), label=label)


def find_deal(
    key: str, choice: GameChoice, deals_from: str | Path | None, encoding: str | None
) -> Start:
    if deals_from:
        return _from_file(key, choice, deals_from, encoding)
    number = parse_deal_number(key)
    return Start(numbered_position(choice.one_game(), number), number)
