"""Deals as a file gives them, and their check against a game."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.cards import (
    Spelling,
    check_deck,
    check_tens_and_aces,
    full_deck,
    read_card,
    suit_map,
)
from pauchok.engine.game.cards import SUIT_STEP, make_card
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.variants import Game, GameChoice
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.textfiles import is_one_line

MOST_OWN_DEALS = 1_000_000
LONGEST_LABEL = 200
FORMS = (
    "Deals are numbers in a list or a table, PySolFC's log, a table of ids and cards, a deck with "
    "a card a line, or our JSON or Solvitaire's."
)

_NO_SUIT = 4
_MOST_IN_ONE_DECK = 78  # nearer to 52 than to 104


class _Codes(dict[str, int]):
    """Each spelling is read once: a large file holds millions of cards."""

    def __missing__(self, token: str) -> int:
        rank, suit = read_card(token.strip())
        self[token] = make_card(rank, _NO_SUIT if suit is None else suit)
        return self[token]


def _spelling(code: int) -> Spelling:
    suit, rank = divmod(code, SUIT_STEP)
    return Spelling(rank, None if suit == _NO_SUIT else suit)


def _add_id(lines: dict[str, int], label: str, line: int) -> None:
    if not is_one_line(label, LONGEST_LABEL):
        raise InputError(f"a deal needs an id: one line of at most {LONGEST_LABEL} characters.")
    if label in lines:
        raise InputError(
            f"the id {quote(label)} is also on line {lines[label]}. Keep one, or rename it."
        )
    if len(lines) == MOST_OWN_DEALS:
        raise InputError(f"a file holds at most {MOST_OWN_DEALS:,} deals. Split it.")
    lines[label] = line


@dataclass
class WrittenNumbers:
    lines: dict[str, int] = field(default_factory=dict)  # of each deal, by its number

    def add(self, number: int, line: int) -> None:
        _add_id(self.lines, str(number), line)

    def games(self, choice: GameChoice, narrow: bool) -> list[Game]:
        return (choice.for_one_game() if narrow else choice).games()

    def for_game(self, game: Game) -> OwnDeals:
        return OwnDeals.numbered(game, list(map(int, self.lines)))


@dataclass
class WrittenDecks:
    lines: dict[str, int] = field(default_factory=dict)  # of each deal, by its id
    _decks: list[bytes] = field(default_factory=list)
    _codes: _Codes = field(default_factory=_Codes)

    def add(self, label: str, tokens: Iterable[str], line: int) -> None:
        _add_id(self.lines, label, line)
        self._decks.append(bytes(map(self._codes.__getitem__, tokens)))

    def _suits_used(self) -> int:
        """The suit count that most of the first decks were written for."""
        counts = [len({code // SUIT_STEP for code in deck}) for deck in self._decks[:99]]
        usual = int(np.bincount(counts).argmax())
        return max(usual, 1) if usual <= 2 else 4

    def _explain(self, game: Game, index: int) -> InputError:
        label, line = list(self.lines.items())[index]
        cards = [(_spelling(code), f"card {n}") for n, code in enumerate(self._decks[index], 1)]
        try:
            check_deck(game, cards, 0)
        except InputError as error:
            return InputError(f"line {line}, deal {quote(label)}: {error}")
        raise AssertionError("the deck check passed a deck that the quick check refused")

    def _counted(self, game: Game, written: Bytes) -> Bytes:
        """Each deck with the game's suits. A card that cannot be given one becomes zero."""
        used = np.bitwise_or.reduce(np.uint8(1) << (written // SUIT_STEP), axis=1)
        decks = np.zeros_like(written)
        for bits in np.unique(used).tolist():
            suits = [_spelling(make_card(0, s)).suit for s in range(_NO_SUIT + 1) if bits >> s & 1]
            counted, table = suit_map(game, suits), np.zeros(256, np.uint8)
            for code in set(self._codes.values()):
                rank, suit = _spelling(code)
                table[code] = make_card(rank, counted[suit]) if suit in counted else 0
            decks[used == bits] = table[written[used == bits]]
        return decks

    def for_game(self, game: Game, places: list[int] | None = None) -> OwnDeals:
        """`places` says where each card dealt was written, if not in dealing order."""
        check_tens_and_aces(set(self._codes))
        for index, deck in enumerate(self._decks):
            if len(deck) != game.variant.cards:
                raise self._explain(game, index)
        written = np.frombuffer(b"".join(self._decks), np.uint8).reshape(len(self._decks), -1)
        decks = self._counted(game, written)
        whole = (np.sort(decks, axis=1) == sorted(full_deck(game).elements())).all(axis=1)
        if not whole.all():
            raise self._explain(game, int(whole.argmin()))
        return OwnDeals(list(self.lines), decks.take(places, axis=1) if places else decks)

    def games(self, choice: GameChoice, narrow: bool) -> list[Game]:
        """Where no game is named, the decks' size and suits choose among the usual ones."""
        usual_size = np.bincount(list(map(len, self._decks))).argmax()
        if not choice.variants and usual_size > _MOST_IN_ONE_DECK:
            choice = choice._replace(variants="spider")
        used = self._suits_used()
        if not choice.suits and (narrow or used < 4):
            choice = choice._replace(variants=choice.variants or "spiderette", suits=used)
        return choice.games()
