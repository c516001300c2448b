"""The games as rows of data, and a game as a variant with its suits and house rules."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.game.rules import Rules

SUIT_COUNTS = (1, 2, 4)
STANDARD = "standard"
HOUSE_RULES = {
    "deal-on-empty": "a deal is allowed while a column is empty",
    "kings-only": "an empty column takes only a king, or a run led by one",
    "mixed-runs": "a descending sequence moves together whatever its suits",
}


@dataclass(frozen=True)
class Variant:
    name: str
    title: str
    rounds: tuple[Sequence[int], ...]  # the columns that get a card in each opening round
    face_down: bool = True
    decks: int = 1
    one_by_one: bool = False
    house_rules: tuple[str, ...] = ()
    usual_suits: tuple[int, ...] = (4,)
    aliases: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "rounds", tuple(map(tuple, self.rounds)))

    @property
    def dealing_order(self) -> list[int]:
        """The column, counted from 0, that each card of the opening goes to."""
        return [column for columns in self.rounds for column in columns]

    @property
    def columns(self) -> int:
        return max(self.dealing_order) + 1

    @property
    def cards(self) -> int:
        return 52 * self.decks

    @property
    def stock(self) -> int:
        return self.cards - len(self.dealing_order)


_STAIRS = (*(range(first, 7) for first in range(1, 7)), range(7))
VARIANTS = {
    variant.name: variant
    for variant in (
        Variant(
            "spiderette",
            "Spiderette",
            _STAIRS,
            usual_suits=SUIT_COUNTS,
            aliases=("паучок", "паучиха"),
        ),
        Variant(
            "spidike",
            "Spidike",
            _STAIRS,
            face_down=False,
            one_by_one=True,
            house_rules=("deal-on-empty", "kings-only"),
            aliases=("пауклонд",),
        ),
        Variant("will-o-the-wisp", "Will o' the Wisp", (range(7),) * 3),
        Variant(
            "simple-simon",
            "Simple Simon",
            (*(range(last) for last in range(9, 2, -1)), range(10)),
            face_down=False,
        ),
        Variant("spider", "Spider", (*(range(10),) * 4, range(0, 10, 3), range(10)), decks=2),
    )
}
MAIN_VARIANTS = ("spiderette", "spidike")


def _plain(name: object) -> str:
    return "-".join(str(name).casefold().replace("_", " ").replace("'", "").split())


def find_variant(name: str) -> Variant:
    by_name = {key: v for v in VARIANTS.values() for key in (v.name, *v.aliases)}
    if _plain(name) not in by_name:
        raise unknown_name("variant", name, by_name)
    return by_name[_plain(name)]


def parse_suits(value: object) -> int:
    if str(value).strip() not in map(str, SUIT_COUNTS):
        raise InputError(f"a game has 1, 2 or 4 suits, not {quote(value)}.")
    return int(str(value))


def _switches(names: Iterable[str]) -> dict[str, bool]:
    switches: dict[str, bool] = {}
    for name in map(_plain, names):
        if name == STANDARD:
            continue
        rule, on = name.removeprefix("no-"), not name.startswith("no-")
        if rule not in HOUSE_RULES:
            raise unknown_name("rule", name, [*HOUSE_RULES, *(f"no-{r}" for r in HOUSE_RULES)])
        if switches.setdefault(rule, on) != on:
            raise InputError(f"{rule} is switched both on and off. Keep one of the two.")
    return switches


class GameId(NamedTuple):
    """The columns that name a game in every table of results."""

    variant: str
    suits: int
    rules: str


@dataclass(frozen=True)
class Game:
    variant: Variant
    suits: int
    house_rules: frozenset[str]

    @classmethod
    def of(cls, variant: str, suits: object, rules: str | Iterable[str] = ()) -> "Game":
        """Check a user's names. `rules` may be a stored label such as `no-kings-only`."""
        found = find_variant(variant)
        switches = dict.fromkeys(found.house_rules, True) | _switches(split_names(rules))
        return cls(found, parse_suits(suits), frozenset(r for r, on in switches.items() if on))

    @functools.cached_property
    def rules(self) -> Rules:
        return Rules(
            columns=self.variant.columns,
            cards=self.variant.cards,
            suits=self.suits,
            one_by_one=self.variant.one_by_one,
            deal_on_empty="deal-on-empty" in self.house_rules,
            kings_only="kings-only" in self.house_rules,
            mixed_runs="mixed-runs" in self.house_rules,
        )

    @property
    def rules_label(self) -> str:
        changed = sorted(self.house_rules ^ set(self.variant.house_rules))
        names = [rule if rule in self.house_rules else f"no-{rule}" for rule in changed]
        return ",".join(names) or STANDARD

    @property
    def id(self) -> GameId:
        return GameId(self.variant.name, self.suits, self.rules_label)

    @property
    def identity(self) -> dict[str, Any]:
        return self.id._asdict()

    def to_record(self) -> dict[str, Any]:
        """The whole definition, as JSON holds it. `from_record` gives an equal game back."""
        variant = asdict(self.variant) | {"rounds": list(map(list, self.variant.rounds))}
        return {"variant": variant, "suits": self.suits, "house_rules": sorted(self.house_rules)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Game":
        keys = {k: tuple(v) if isinstance(v, list) else v for k, v in record["variant"].items()}
        variant = Variant(**keys | {"rounds": tuple(map(tuple, keys["rounds"]))})
        return cls(variant, parse_suits(record["suits"]), frozenset(record["house_rules"]))

    @property
    def title(self) -> str:
        title = f"{self.variant.title}, {self.suits} suit{'s' * (self.suits > 1)}"
        return title if self.rules_label == STANDARD else f"{title} ({self.rules_label})"

    @property
    def flags(self) -> str:
        """The command-line flags that choose this game."""
        flags = f"--variant {self.variant.name} --suits {self.suits}"
        return flags if self.rules_label == STANDARD else f"{flags} --rule {self.rules_label}"

    def switched(self, rule: str) -> "Game":
        return Game(self.variant, self.suits, self.house_rules ^ {rule})


def split_names(values: object) -> list[str]:
    """Flatten one value or several, each perhaps comma-separated."""
    if values is None:
        return []
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [part.strip() for part in str(values).split(",") if part.strip()]
    return [name for value in values for name in split_names(value)]


class GameChoice(NamedTuple):
    """Names as a user gave them: one, several or none of each."""

    variants: object = None
    suits: object = None
    rules: object = None

    def games(self) -> list[Game]:
        """Every variant at every suit count, with the usual ones where none are named."""
        games = [
            Game.of(name, count, split_names(self.rules))
            for name in split_names(self.variants) or MAIN_VARIANTS
            for count in split_names(self.suits) or map(str, find_variant(name).usual_suits)
        ]
        return list(dict.fromkeys(games))

    def allows(self, game: Game) -> bool:
        """As a filter, where what is not named may be anything."""
        named = GameChoice(
            self.variants or game.variant.name,
            self.suits or game.suits,
            self.rules or game.rules_label,
        )
        return game in named.games()

    def for_one_game(self) -> "GameChoice":
        """With the defaults of a command about one game: two-suit Spiderette."""
        variants = split_names(self.variants) or ["spiderette"]
        two_suits = not self.suits and {find_variant(name).name for name in variants} == {
            "spiderette"
        }
        return GameChoice(variants, 2 if two_suits else self.suits, self.rules)

    def one_game(self) -> Game:
        first, *others = self.for_one_game().games()
        if others:
            raise InputError("this is about one game. Give one --variant and one --suits.")
        return first
