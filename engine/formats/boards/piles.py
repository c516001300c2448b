"""The cards of one pile, as a line or a cell spells them."""

import re
from collections.abc import Sequence

from pauchok.engine.errors import InputError
from pauchok.engine.formats.boards.written import Pile, WrittenCard
from pauchok.engine.formats.cards import Spelling, card_in, join_signs, read_card

DASHES = ("--", "---", "––", "—")  # a face-down card, if a card lies on it

_TOKEN = re.compile(r"[<>]|[^\s,;|\"<>]+")
_JOINING_HYPHEN = re.compile(r"(?<=[\w?>♣♠♥♦♧♤♡♢]) ?[-–] ?(?=[\w?<])")
_EMPTY_BRACKETS = re.compile(r"\[[ ?]?\]")
_UNSEEN = re.compile(r"\?\??|[xх]{1,2}|\*\*?|🂠", re.IGNORECASE)
_EMPTY = re.compile(r"\(?(?:--?|–|—|empty|пусто)\)?", re.IGNORECASE)
_COUNT = re.compile(
    r"[(\[] ?(\w{1,12})(?: (?:face.?down|down|hidden|cards?|закр\w*))* ?[)\]]", re.I
)
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve",
    "ноль одна две три четыре пять шесть семь восемь девять десять",
    "none один два",
)
_COUNTS = {str(count): count for count in range(100)} | {
    word: count for words in _NUMBER_WORDS for count, word in enumerate(words.split())
}
_SUIT_FIRST = re.compile(r"([CSHD])-(10|[0A2-9TJQK])", re.IGNORECASE)
_STOCK_SIZE = re.compile(r"[\s,;|\"]*([0-9]{1,3})(?: (?:cards?|карт[аы]?))?(?: left)?[\s,;|\"]*")


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(_JOINING_HYPHEN.sub(" ", _EMPTY_BRACKETS.sub(" ?? ", join_signs(text))))


def is_pile_token(token: str) -> bool:
    return token in "<>" or bool(card_in(token) or _UNSEEN.fullmatch(token))


def starts_with_a_count(text: str) -> bool:
    match = _COUNT.match(text)
    return bool(match and match[1].lower() in _COUNTS)


def _unseen(count: int, line: int) -> Pile:
    return [WrittenCard(None, False, line)] * count


def read_pile(text: str, line: int) -> Pile:
    """Cards from the buried one up, perhaps after a count of unseen ones, as in `(five) 7h-6h`."""
    cards: Pile = []
    if (count := _COUNT.match(text)) and starts_with_a_count(text):
        cards = _unseen(_COUNTS[count[1].lower()], line)
        text = text[count.end() :]
    words = tokens(text)
    if len(words) == 1 and _EMPTY.fullmatch(words[0]):
        return cards
    while len(words) > 1 and words[0] in DASHES:
        cards += _unseen(1, line)
        words.pop(0)
    face_down = False
    for token in words:
        if token in "<>":
            if face_down == (token == "<"):
                raise InputError("the angle brackets do not match. Write a face-down card as <9H>.")
            face_down = token == "<"
        else:
            card = None if _UNSEEN.fullmatch(token) else read_card(token)
            cards.append(WrittenCard(card, face_down, line))
    if face_down:
        raise InputError("an angle bracket is left open. Write a face-down card as <9H>.")
    return cards


def read_stock(text: str, line: int) -> Pile:
    """A lone number counts unseen cards."""
    size = _STOCK_SIZE.fullmatch(text.lower())
    return _unseen(int(size[1]), line) if size else read_pile(text, line)


def read_foundations(text: str, line: int) -> Pile:
    """Top cards, also as PySolFC and Freecell Solver write them: `S-K`, and `H-0` for none."""
    cards = _SUIT_FIRST.sub(lambda top: "" if top[2] == "0" else top[2] + top[1], text)
    return read_pile(cards, line)


def pile_of(cards: Sequence[str], line: int) -> Pile:
    """From JSON, where each card is a text of its own."""
    spellings: list[Spelling | None] = [
        None if _UNSEEN.fullmatch(card) else read_card(card.strip()) for card in cards
    ]
    return [WrittenCard(card, False, line) for card in spellings]
