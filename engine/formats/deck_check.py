"""Checking that written cards make up a whole deck, and giving each the suit it counts as."""

from collections import Counter
from collections.abc import Collection

from pauchok.engine.errors import InputError
from pauchok.engine.formats.cards import Spelling
from pauchok.engine.game.cards import (
    RANKS,
    counted_suit,
    make_card,
    rank_of,
    suit_of,
)
from pauchok.engine.game.variants import Game

SuitMap = dict[int | None, int]


def suit_map(game: Game, written: Collection[int | None]) -> SuitMap:
    """How the suits in a text become the game's.

    A two-suit text may use any two suits. With more, the colours merge as in numbered deals.
    """
    if game.suits == 1:
        return dict.fromkeys(written, 0)
    named = sorted(suit for suit in written if suit is not None)
    merged: SuitMap = {suit: counted_suit(suit, game.suits) for suit in named}
    if game.suits == 2 and len(named) == 2 and len(set(merged.values())) == 1:
        return {named[0]: 0, named[1]: 2}
    return merged


def full_deck(game: Game) -> Counter[int]:
    suits = [counted_suit(suit, game.suits) for suit in range(4)] * game.variant.decks
    return Counter(make_card(rank, suit) for suit in suits for rank in range(1, RANKS + 1))


def _as_written(card: int, suits: SuitMap, game: Game) -> str:
    """A card of the game, spelt with the suit that the text uses for it."""
    rank, suit = rank_of(card), suit_of(card)
    used = [written for written, counted in suits.items() if counted == suit]
    return str(Spelling(rank, used[0] if len(used) == 1 else None if game.suits == 1 else suit))


def check_deck(game: Game, cards: list[tuple[Spelling, str]], unknown: int) -> SuitMap:
    """`cards` pairs each written card with its place, such as `line 4`."""
    suits = suit_map(game, {card.suit for card, _ in cards})
    left, places, extra = full_deck(game), dict[int, list[str]](), None
    for card, place in cards:
        if card.suit not in suits:
            raise InputError(f"{place}: {card} needs a suit in a game of {game.suits} suits.")
        code = make_card(card.rank, suits[card.suit])
        left[code] -= 1
        if left[code] < 0 and extra is None:
            extra = card, place, list(dict.fromkeys(places[code]))
        places.setdefault(code, []).append(place)
    missing = [_as_written(code, suits, game) for code in sorted((+left).elements())]
    if extra:
        card, place, others = extra
        elsewhere = ", ".join(other for other in others if other != place)
        problem = f"also appears on {elsewhere}" if elsewhere else "appears too often"
        if len(missing) == 1 and not unknown:
            advice = f", and {missing[0]} is missing. Is one of them {missing[0]}?"
        else:
            advice = f", which is too many for {game.title}. Check it, and --suits."
        raise InputError(f"{place}: {card} {problem}{advice}")
    if len(missing) > unknown and not unknown:
        listed = " ".join(missing[:8]) + (" …" if len(missing) > 8 else "")
        verb = "is" if len(missing) == 1 else "are"
        raise InputError(f"{listed} {verb} missing. Add every card of {game.title}.")
    if len(missing) != unknown:
        raise InputError(
            f"there are {len(cards) + unknown} cards, and {game.title} has {game.variant.cards}. "
            "Check the ?? cards, the stock and the foundations."
        )
    return suits
