"""Cards as people spell them, and the check that they make up a game's whole deck."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.cards import (
    RANK_LETTERS,
    RANKS,
    SUIT_LETTERS,
    counted_suit,
    make_card,
    rank_of,
    suit_of,
)
from pauchok.engine.game.notation import SUIT_SIGNS
from pauchok.engine.game.variants import Game

SuitMap = dict[int | None, int]

NUMBERED_CARDS = (
    "cards written as numbers, such as 0 to 51, are ambiguous: programs count them by suit or by "
    "rank, and put the suits in different orders. Write a rank and a suit, as in 9H."
)

_RUSSIAN_TEN_OR_ACE = "Т"

_RANKS = {letter: rank for rank, letter in enumerate(RANK_LETTERS, 1)} | {
    "10": 10,
    "А": 1,  # Cyrillic, for the Latin letter it looks like
    _RUSSIAN_TEN_OR_ACE: 1,
    "В": 11,
    "Д": 12,
    "К": 13,
}
# Russian suits go by their initials: трефы, пики, черви, бубны.
_SUITS = {
    sign: suit
    for signs in (SUIT_LETTERS, SUIT_SIGNS, "♧♤♡♢", "ТПЧБ")
    for suit, sign in enumerate(signs)
}
_CARD = re.compile(r"(10|.)(.?)")
_SEPARATORS = str.maketrans(dict.fromkeys(",;|\"'[]", " "))
_SIGN_APART = re.compile(r"(?<=\w) (?=[♣♠♥♦♧♤♡♢](?!\w))")
_WORDS_SPELT_LIKE_CARDS = ("as", "As", "ad", "ah")


class Spelling(NamedTuple):
    """A card as it was written: the suit may be left out."""

    rank: int
    suit: int | None

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 1] + ("" if self.suit is None else SUIT_LETTERS[self.suit])


def read_card(token: str) -> Spelling:
    match = _CARD.fullmatch(token.upper())
    if match and match[1] in _RANKS and (not match[2] or match[2] in _SUITS):
        return Spelling(_RANKS[match[1]], _SUITS.get(match[2]))
    if match and match[1] == "1":
        raise InputError(f"{quote(token)} could be an ace or a ten. Write A or 10.")
    raise InputError(f"{quote(token)} is not a card. Write a rank and a suit, as in 9H, 10♠ or AD.")


def check_tens_and_aces(tokens: set[str]) -> None:
    """Latin T is a ten and Russian Т an ace. They look alike, so a text must show which."""
    firsts = {token.upper().removeprefix("<")[:1] for token in tokens}
    if _RUSSIAN_TEN_OR_ACE in firsts and firsts & {"A", "А"}:
        raise InputError(
            "Russian Т could be an ace or a ten here. Write A for aces and 10 for tens."
        )
    if "T" in firsts and firsts & {"В", "Д"} and not firsts & {"A", "А", _RUSSIAN_TEN_OR_ACE}:
        raise InputError("Latin T could be a ten or an ace here. Write A for aces and 10 for tens.")


def card_in(token: str) -> Spelling | None:
    try:
        return read_card(token)
    except InputError:
        return None


def join_signs(text: str) -> str:
    """`10 ♠` is one card."""
    return text if text.isascii() else _SIGN_APART.sub("", text)


def card_tokens(text: str) -> list[str]:
    return join_signs(text).translate(_SEPARATORS).split()


def holds_a_card(text: str) -> bool:
    """Is there a rank with a suit among these words?"""
    tokens = re.findall(r"[\w♣♠♥♦♧♤♡♢]+", join_signs(text))
    cards = (card_in(token) for token in tokens if token not in _WORDS_SPELT_LIKE_CARDS)
    return any(card and card.suit is not None for card in cards)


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
