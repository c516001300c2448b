"""A variant, and the checked keys that define it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError, quote, unknown_name, whole_number
from pauchok.engine.game.cards import MATCHES
from pauchok.engine.game.rules import ANY_CARDS, UNLIMITED
from pauchok.engine.game.table import MAX_CARDS, MAX_COLUMNS
from pauchok.engine.textfiles import is_one_line

Keys = Mapping[str, Any]

SUIT_COUNTS = (1, 2, 4)
DECK = 52
LONGEST_NAME = 80
LARGEST_DRAW = 7
MOST_PASSES = 9

# The first of each is the default.
CHOICES = {
    "build": tuple(MATCHES),
    "groups": ("same-suit", *(name for name in MATCHES if name != "same-suit"), ANY_CARDS),
    "empty_column": ("any", "kings"),
    "leave": ("whole-runs", "one-by-one"),
    "deal_when": ("any-time", "stuck"),
    "stock": ("columns", "waste"),
}
_FACE_DOWN_WORDS = ("all-but-top", "none")
_DEFAULTS = {
    "decks": 1,
    "face_down": _FACE_DOWN_WORDS[0],
    **{key: values[0] for key, values in CHOICES.items()},
    "deal_on_empty": False,
    "draw": 1,
    "passes": "unlimited",
    "cards_return": False,
}
# These mean something only beside another key's value.
NEEDS = {
    "draw": ("stock", "waste"),
    "passes": ("stock", "waste"),
    "cards_return": ("leave", "one-by-one"),
}
# Stored series are named after a variant's keys, and those of older releases lack these.
_LEFT_OUT_AT_DEFAULT = ("deal_when", "stock", *NEEDS)
# These decide how a game is dealt and played. The others only say what to call it and offer.
PLAY_KEYS = ("decks", "columns", "face_down", "rounds", *CHOICES, "deal_on_empty", *NEEDS)
_OTHER_KEYS = ("name", "title", "aliases", "suits")


class Switch(NamedTuple):
    """The key that a house rule is a short name for."""

    key: str
    on: object
    off: object


SWITCHES = {
    "deal-on-empty": Switch("deal_on_empty", True, False),
    "kings-only": Switch("empty_column", "kings", "any"),
    "mixed-runs": Switch("groups", "any-suit", "same-suit"),
}


@dataclass(frozen=True)
class Variant:
    """Two variants are equal if they have one name and are dealt and played alike."""

    name: str
    decks: int
    heights: tuple[int, ...]
    face_down_counts: tuple[int, ...]
    _order: tuple[int, ...]
    build: str
    groups: str
    empty_column: str
    leave: str
    deal_on_empty: bool
    deal_when: str
    has_waste: bool
    draw: int
    passes: int  # or UNLIMITED
    cards_return: bool
    title: str = field(compare=False)
    aliases: tuple[str, ...] = field(compare=False)
    usual_suits: tuple[int, ...] = field(compare=False)
    keys: Keys = field(compare=False, repr=False)  # the PLAY_KEYS, as a file would give them
    file: str = field(compare=False, default="")  # empty for a built-in game

    @property
    def columns(self) -> int:
        return len(self.heights)

    @property
    def dealing_order(self) -> list[int]:
        """The column, counted from 0, that each card of the opening goes to."""
        return list(self._order)

    @property
    def cards(self) -> int:
        return DECK * self.decks

    @property
    def stock(self) -> int:
        return self.cards - sum(self.heights)

    @property
    def face_down(self) -> bool:
        return any(self.face_down_counts)

    @property
    def hides_cards(self) -> bool:
        return self.face_down or self.stock > 0

    @property
    def one_by_one(self) -> bool:
        return self.leave == "one-by-one"

    @property
    def house_rules(self) -> tuple[str, ...]:
        return tuple(name for name, rule in SWITCHES.items() if self.keys[rule.key] == rule.on)

    @property
    def all_keys(self) -> dict[str, Any]:
        """The keys of a file that defines this variant without a `base`."""
        return {"name": self.name, "title": self.title, **self.keys, "suits": [*self.usual_suits]}

    def check_suits(self, suits: int) -> None:
        if suits == 1 and (key := _key_needing_colours(self.keys)):
            raise InputError(
                f'{key} = "alternate-colours" cannot be played with one suit. Use 2 or 4 suits.'
            )


def plain_name(name: object) -> str:
    """A name in lower case, with hyphens between its words."""
    return "-".join(str(name).casefold().replace("_", " ").replace("'", "").split())


def parse_suits(value: object) -> int:
    if str(value).strip() not in map(str, SUIT_COUNTS):
        raise InputError(f"a game has 1, 2 or 4 suits, not {quote(value)}.")
    return int(str(value))


def _key_needing_colours(keys: Keys) -> str | None:
    return next((key for key in ("build", "groups") if keys[key] == "alternate-colours"), None)


def _choice(key: str, value: object, choices: Sequence[str]) -> str:
    word = plain_name(value).replace("color", "colour")
    if word not in choices:
        raise unknown_name(f"value of {key}", value, choices)
    return word


def _truth(key: str, value: object) -> bool:
    if plain_name(value) not in ("true", "false"):
        raise InputError(f"{key} must be true or false, not {quote(value)}.")
    return plain_name(value) == "true"


def _numbers(key: str, value: object, lowest: int, highest: int, example: str) -> list[int]:
    if not isinstance(value, list | tuple) or not value:
        raise InputError(f"{key} must be a list, as in {key} = {example}, not {quote(value)}.")
    return [whole_number(f"each number in {key}", each, lowest, highest) for each in value]


def _passes(value: object) -> int | str:
    if plain_name(value) == "unlimited":
        return "unlimited"
    try:
        return whole_number("passes", value, 1, MOST_PASSES)
    except InputError:
        raise InputError(
            f'passes must be 1 to {MOST_PASSES}, or "unlimited", not {quote(value)}.'
        ) from None


def _checked_value(key: str, value: object) -> Any:
    if key in CHOICES:
        return _choice(key, value, CHOICES[key])
    if key == "decks":
        return whole_number(key, value, 1, MAX_CARDS // DECK)
    if key == "draw":
        return whole_number(key, value, 1, LARGEST_DRAW)
    if key == "passes":
        return _passes(value)
    if key in ("deal_on_empty", "cards_return"):
        return _truth(key, value)
    if key == "columns":
        return _numbers(key, value, 1, MAX_CARDS, "[1, 2, 3, 4, 5, 6, 7]")
    if key == "face_down" and isinstance(value, str):
        return _choice(key, value, _FACE_DOWN_WORDS)
    if key == "face_down":
        return _numbers(key, value, 0, MAX_CARDS, '[0, 1, 2], or be "all-but-top" or "none"')
    rounds = value if isinstance(value, list | tuple) and value else [value]
    return [_numbers(key, each, 1, MAX_COLUMNS, "[[2, 3], [3], [1, 2, 3]]") for each in rounds]


def checked_keys(written: Keys) -> dict[str, Any]:
    """Keys of play, each checked by itself and spelt in one way."""
    for key in written:
        if key not in PLAY_KEYS:
            raise unknown_name("key", key, PLAY_KEYS)
    return {key: _checked_value(key, value) for key, value in written.items()}


def _inherited(base: Variant, own: Keys) -> Keys:
    if own.get("columns", base.keys["columns"]) != base.keys["columns"]:
        for key in ("face_down", "rounds"):
            if isinstance(base.keys.get(key), list) and key not in own:
                raise InputError(f"{base.name} sets {key} for other columns. Give {key} again.")
    return base.keys


def _merged(own: Keys, base: Variant | None) -> dict[str, Any]:
    """Every key. One of the base's that has lost its meaning goes back to its default."""
    keys = {**_DEFAULTS, **(_inherited(base, own) if base else {}), **own}
    for key, (other, needed) in NEEDS.items():
        if keys[other] == needed:
            continue
        if own.get(key, _DEFAULTS[key]) != _DEFAULTS[key]:
            raise InputError(f'{key} needs {other} = "{needed}". Set that, or leave {key} out.')
        keys[key] = _DEFAULTS[key]
    return keys


def _is_written(key: str, keys: Keys) -> bool:
    return key in keys and not (key in _LEFT_OUT_AT_DEFAULT and keys[key] == _DEFAULTS[key])


def _check_heights(keys: Keys) -> None:
    if "columns" not in keys:
        raise InputError(
            'columns is missing. Add one such as columns = [1, 2, 3, 4], or base = "spiderette".'
        )
    count, cards = len(keys["columns"]), sum(keys["columns"])
    if not 2 <= count <= MAX_COLUMNS:
        raise InputError(f"columns must list 2 to {MAX_COLUMNS} columns, not {count}.")
    if cards > DECK * keys["decks"]:
        deck = "one deck has 52" if keys["decks"] == 1 else "two decks have 104"
        more = ", or set decks = 2" if cards <= MAX_CARDS else ""
        raise InputError(f"columns holds {cards} cards, but {deck}. Use fewer{more}.")


def _face_down_counts(keys: Keys) -> tuple[int, ...]:
    heights, counts = keys["columns"], keys["face_down"]
    if isinstance(counts, str):
        return tuple(0 if counts == "none" else height - 1 for height in heights)
    if len(counts) != len(heights):
        raise InputError(
            f"face_down has {len(counts)} counts for {len(heights)} columns. Give one for each."
        )
    for column, (count, height) in enumerate(zip(counts, heights, strict=True), 1):
        if count >= height:
            raise InputError(
                f"face_down hides {count} of the {height} cards in column {column}, but its top "
                f"card must be face up. Hide at most {height - 1}."
            )
    return tuple(counts)


def _usual_order(heights: Sequence[int]) -> tuple[int, ...]:
    """Rounds over the columns that need more than one card yet, then one round over all."""
    order = []
    for level in range(1, max(heights)):
        order += [column for column, height in enumerate(heights) if height > level]
    return (*order, *range(len(heights)))


def _dealing_order(keys: Keys) -> tuple[int, ...]:
    heights = keys["columns"]
    if "rounds" not in keys:
        return _usual_order(heights)
    order = tuple(column - 1 for columns in keys["rounds"] for column in columns)
    if max(order) >= len(heights):
        raise InputError(
            f"rounds names column {max(order) + 1}, but there are {len(heights)}. Count from 1."
        )
    for column, height in enumerate(heights):
        if order.count(column) != height:
            raise InputError(
                f"rounds deals {order.count(column)} to column {column + 1}, but columns gives it "
                f"{height} cards. Make them agree."
            )
    return order


def _text(key: str, value: object) -> str:
    if not isinstance(value, str) or not is_one_line(value.strip(), LONGEST_NAME):
        raise InputError(f"{key} must be one line of text, of at most {LONGEST_NAME} characters.")
    return value.strip()


def _name(value: object) -> str:
    name = _text("name", value)
    if any(sign in name for sign in ",/\\"):
        raise InputError(f"name {quote(name)} holds a comma or a slash. Set another name.")
    return name


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) and value else [value]


def _usual_suits(written: Keys, keys: Keys, base: Variant | None) -> tuple[int, ...]:
    if "suits" in written:
        return tuple(dict.fromkeys(map(parse_suits, _listed(written["suits"]))))
    fewest = 2 if _key_needing_colours(keys) else 1
    inherited = base.usual_suits if base else ()
    return tuple(count for count in inherited if count >= fewest) or (4,)


def define(written: Keys, base: Variant | None = None, file: str = "") -> Variant:
    """The variant that these keys define. Those not given are `base`'s, or the defaults."""
    for key in written:
        if key not in (*PLAY_KEYS, *_OTHER_KEYS):
            raise unknown_name("key", key, (*PLAY_KEYS, *_OTHER_KEYS, "base"))
    own = checked_keys({key: written[key] for key in PLAY_KEYS if key in written})
    keys = _merged(own, base)
    has_waste = keys["stock"] == "waste"
    _check_heights(keys)
    name = _name(written.get("name"))
    variant = Variant(
        name=name,
        decks=keys["decks"],
        heights=tuple(keys["columns"]),
        face_down_counts=_face_down_counts(keys),
        _order=_dealing_order(keys),
        build=keys["build"],
        groups=keys["groups"],
        empty_column=keys["empty_column"],
        leave=keys["leave"],
        deal_on_empty=keys["deal_on_empty"] or has_waste,
        deal_when=keys["deal_when"],
        has_waste=has_waste,
        draw=keys["draw"],
        passes=UNLIMITED if keys["passes"] == "unlimited" else keys["passes"],
        cards_return=keys["cards_return"],
        title=_text("title", written.get("title", name)),
        aliases=tuple(_text("aliases", each) for each in _listed(written.get("aliases")) if each),
        usual_suits=_usual_suits(written, keys, base),
        keys={key: keys[key] for key in PLAY_KEYS if _is_written(key, keys)},
        file=file,
    )
    variant.check_suits(min(variant.usual_suits))
    return variant
