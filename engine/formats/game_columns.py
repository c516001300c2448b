"""What a file says of its game: in a table's columns, a JSON object's keys or a heading."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.tables import DEAL_HEADINGS, Header, Row, heading_key
from pauchok.engine.game.catalogue import built_in
from pauchok.engine.game.variants import GameChoice, find_variant, parse_suits, split_names

_HEADINGS = {
    "variant": re.compile(
        r"(game)?variant(name)?|game(name|type|title)|patience|solitaire"
        r"|вариант(игры)?|пасьянс|(название|тип|вид)(игры|пасьянса)"
    ),
    "suits": re.compile(
        r"(numberof|numof|noof|num|n|число|количество|колво)?"
        r"(suits?|маст[иь]|мастей)(count|number|num|used)?"
    ),
    "rules": re.compile(r"(house|game)?rules?(et)?|правил[ао](игры)?"),
}
_GAME_OR_ID = ("game", "games", "игра", "партия")
_GAME_OR_OTHER = ("mode", "type", "level", "difficulty", "режим", "тип", "уровень", "сложность")
_COUNT_WORDS = {"one": "1", "two": "2", "four": "4", "одна": "1", "две": "2", "четыре": "4"}
_SUITS_IN_TITLE = re.compile(
    rf"[(\s,]*\b([0-9]|{'|'.join(_COUNT_WORDS)})[- ]?(?:suits?|маст[иь])\b\)?", re.IGNORECASE
)
_PRINTED_HEADING = re.compile(
    r"# (?P<game>.{1,200}?, [124] suits?)(?: \((?P<rules>.*?)\))?(?:, deal (?P<id>.+))?"
)


class NamedGame(NamedTuple):
    """What a row says of its game. What it does not say is None."""

    variant: str | None = None
    suits: int | None = None
    rules: str | None = None

    def overridden_by(self, flags: GameChoice) -> GameChoice:
        return GameChoice(
            flags.variants or self.variant, flags.suits or self.suits, flags.rules or self.rules
        )

    def with_defaults(self, flags: GameChoice) -> GameChoice:
        """Flags give what the row does not say, and the file of a user's game that it names."""
        variant = self.variant and find_variant(self.variant, own=flags.named_variants())
        return GameChoice(
            variant or flags.variants, self.suits or flags.suits, self.rules or flags.rules
        )


def _suit_count(text: str) -> int:
    match = _SUITS_IN_TITLE.fullmatch(text)
    count = match[1] if match else re.sub("[.,]0+$", "", text)  # as a column with blanks is saved
    return parse_suits(_COUNT_WORDS.get(count.lower(), count))


def game_in_title(text: str) -> NamedGame:
    """From `spider`, `Spider (2 suits)` or `two suits`."""
    suits = _SUITS_IN_TITLE.search(text)
    name = _SUITS_IN_TITLE.sub(" ", text).strip()
    known = built_in(name)
    return NamedGame(known.name if known else name or None, suits and _suit_count(suits[0]))


def printed_heading(text: str) -> tuple[NamedGame, str | None] | None:
    """The game and the deal's id in the line that `deal` prints above a board."""
    match = _PRINTED_HEADING.fullmatch(text)
    return match and (game_in_title(match["game"])._replace(rules=match["rules"]), match["id"])


@functools.lru_cache(maxsize=1024)
def _game_in(field: str, text: str) -> NamedGame:
    if not text:
        return NamedGame()
    if field == "variant":
        return game_in_title(text)
    return NamedGame(suits=_suit_count(text)) if field == "suits" else NamedGame(rules=text)


@functools.lru_cache(maxsize=1024)
def _field_of(heading: str) -> str | None:
    key = heading_key(heading)
    if key in _GAME_OR_ID or key in _GAME_OR_OTHER:
        return key
    return next((field for field, names in _HEADINGS.items() if names.fullmatch(key)), None)


def _is_a_game(text: str) -> bool:
    return bool(_SUITS_IN_TITLE.search(text) or built_in(text))


def game_columns(row: Mapping[str, object]) -> dict[str, str]:
    """The headings that name the game, each with its field of `NamedGame`.

    `game` may head ids or games, so its cell decides. A word there is a game, known to us or not,
    if the deal is in another column.
    """
    columns = {}
    for heading, cell in row.items():
        field = _field_of(heading)
        if field in _HEADINGS:
            columns[heading] = field
        elif field:
            text = _text(cell)
            has_id = any(heading_key(other) in DEAL_HEADINGS for other in row if other != heading)
            is_word = field in _GAME_OR_ID and has_id and re.fullmatch(r"\D+", text)
            if is_word or _is_a_game(text):
                columns[heading] = "variant"
    return columns


def _text(cell: object) -> str:
    if isinstance(cell, list):
        return ",".join(split_names(list(map(str, cell))))
    return "" if cell is None else str(cell).strip()


def named_game(row: Mapping[str, object], columns: Mapping[str, str] | None = None) -> NamedGame:
    """`columns` are the row's `game_columns`. A table finds them once, in its first row."""
    said: dict[str, str | int] = {}
    for heading, field in (game_columns(row) if columns is None else columns).items():
        for name, value in _game_in(field, _text(row.get(heading)))._asdict().items():
            if value is not None and said.setdefault(name, value) != value:
                raise InputError(
                    f"this row gives its {name} as {quote(said[name])} and as {quote(value)}. "
                    "Keep one."
                )
    return NamedGame(**said)  # type: ignore[arg-type]


class GameColumns(NamedTuple):
    """A table's columns that name the game, as its first row shows them."""

    fields: dict[str, str]
    places: dict[str, int]

    @classmethod
    def under(cls, header: Header | None, first_rows: Sequence[Row]) -> "GameColumns":
        if not header or not first_rows:
            return cls({}, {})
        fields = game_columns({name: first_rows[0].cell(n) for n, name in enumerate(header.names)})
        return cls(fields, {heading: header.names.index(heading) for heading in fields})

    def game_of(self, row: Row) -> NamedGame:
        cells = {heading: row.cell(place) for heading, place in self.places.items()}
        return named_game(cells, self.fields)
