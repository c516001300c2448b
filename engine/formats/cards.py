"""Cards as people spell them."""

import re
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.game.cards import RANK_LETTERS, SUIT_LETTERS
from pauchok.engine.game.notation import SUIT_SIGNS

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
