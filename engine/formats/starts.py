"""The position that one game starts from, and finding it by a deal's number or id."""

from typing import TYPE_CHECKING, NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.deals import Deals, OwnDeals, single_deal
from pauchok.engine.game.decks import dealing_order_text, decks_of, opening_position
from pauchok.engine.game.position import Position, game_of, numbered_position
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.textfiles import display_name

if TYPE_CHECKING:
    from pauchok.engine.formats.deals.reading import DealFiles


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


def _from_files(label: str, choice: GameChoice, paths: "DealFiles", encoding: str | None) -> Start:
    from pauchok.engine.formats.deals.reading import deal_files, read_deals

    found = read_deals(paths, choice, narrow=True, encoding=encoding)
    if not any(label in deals.labels for deals in found.values()):
        label = _as_number(label)
    games = [game for game, deals in found.items() if label in deals.labels]
    if not games:
        names = " or ".join(map(display_name, deal_files(paths)))
        titles = " or ".join(game.title for game in found)
        raise InputError(f"there is no deal {quote(label)} of {titles} in {names}. Check the id.")
    game = games[0] if len(games) == 1 else choice.one_game()
    if game not in games:
        raise InputError(
            f"deal {quote(label)} is in {'; '.join(each.title for each in games)}. Choose one with "
            "--variant, --suits and --rule."
        )
    deck = found[game].cards[found[game].labels.index(label)]
    return Start(opening_position(game, deck), label=label)


def find_deal(
    key: str, choice: GameChoice, deals_from: "DealFiles | None", encoding: str | None
) -> Start:
    if deals_from:
        return _from_files(key, choice, deals_from, encoding)
    number = parse_deal_number(key)
    return Start(numbered_position(choice.one_game(), number), number)
