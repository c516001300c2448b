"""Tips as data: reading them from a file's tables, checking them, and writing them back."""

import functools
import json
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote, unknown_name
from pauchok.engine.search.facts import WORDS

MOST_TIPS = 100
MOST_TERMS = 20  # in one tip

IS, NOT, MOST, LEAST = "", "not", "most", "least"
_PREFIXED = re.compile(r"(?:(not|most|least) )?([\w -]+)")
_COMPARISON = re.compile(r"([\w -]+?) ?(<=|>=|==?|!=|<|>) ?(-?[0-9]{1,9}(?:\.[0-9]{1,9})?)")
_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!="})

# Of a move that uncovers no face-up card.
_NOTHING_SHOWN = [
    *("not leaves_parent", "not splits_run", "not opens_any", "not opens_in_suit"),
    *("not digs_own_suit", "runs_left == 0"),
]
_FROM_A_COLUMN = ["not from_waste", "not from_foundation"]
# Of a card that comes from no column.
_NO_SOURCE_COLUMN = [
    *("not turns_up", "not empties_column", "not leaves_parent", "not splits_run"),
    *("not opens_place", "not digs_own_suit", "cards == 1", "face_down == 0", "height == 0"),
    *("runs_left == 0", "breaks_left == 0"),
]
# What else is so whenever a fact holds, under any rules.
_IMPLIED = {
    "from_waste": [*_NO_SOURCE_COLUMN, "not from_foundation", "not sideways"],
    "from_foundation": [*_NO_SOURCE_COLUMN, *_NOTHING_SHOWN, "not from_waste", "sideways"],
    "sideways": ["not goes_up", "not turns_up", "not empties_column"],
    "last_playable": ["from_waste"],
    "goes_up": ["builds_suit", "not to_empty", "not in_suit", "not covers_lower", "cards == 1"],
    "to_empty": [
        "has_empty_column",
        "not in_suit",
        "not covers_lower",
        "not builds_suit",
        "target_height == 0",
    ],
    "turns_up": [*_FROM_A_COLUMN, *_NOTHING_SHOWN, "not empties_column", "face_down >= 1"],
    "empties_column": [*_FROM_A_COLUMN, *_NOTHING_SHOWN, "face_down == 0", "breaks_left == 0"],
    "leaves_parent": _FROM_A_COLUMN,
    "longer_run": ["in_suit", "builds_suit"],
    "in_suit": ["run_made >= 2", "not blocks_lower"],
    "safe": ["goes_up"],
    "blocks_lower": ["covers_lower"],
    "opens_move": ["opens_any"],
    "opens_place": ["opens_any"],
}


class Term(NamedTuple):
    """One entry of `if` or `prefer`, such as `not splits_run`, `most rank` or `rank >= 9`."""

    word: str
    operator: str = IS
    number: float = 0

    def __str__(self) -> str:
        if self.operator in (IS, NOT, MOST, LEAST):
            return f"{self.operator} {self.word}".strip()
        return f"{self.word} {self.operator} {self.number:.15g}"

    @property
    def bounds(self) -> tuple[float, float, bool]:
        """A condition holds between two values or, if the third is true, outside them."""
        number = self.number
        return {
            IS: (0, 0, True),
            NOT: (0, 0, False),
            "==": (number, number, False),
            "!=": (number, number, True),
            ">=": (number, math.inf, False),
            "<": (number, math.inf, True),
            "<=": (-math.inf, number, False),
            ">": (-math.inf, number, True),
        }[self.operator]

    def holds_for(self, value: float) -> bool:
        low, high, outside = self.bounds
        return (low <= value <= high) != outside


class Tip(NamedTuple):
    conditions: tuple[Term, ...]
    preferences: tuple[Term, ...] = ()

    @property
    def deals(self) -> bool:
        return Term("deal") in self.conditions

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.conditions + self.preferences

    def to_record(self) -> dict[str, list[str]]:
        return {"if": list(map(str, self.conditions)), "prefer": list(map(str, self.preferences))}


Tips = tuple[Tip, ...]


def words_in(tips: Iterable[Tip]) -> list[str]:
    return list(dict.fromkeys(term.word for tip in tips for term in tip.terms))


def parse_term(text: object) -> Term:
    plain = " ".join(str(text).lower().translate(_SIGNS).split())
    if match := _COMPARISON.fullmatch(plain):
        word, operator, number = match[1], "==" if match[2] == "=" else match[2], float(match[3])
    elif isinstance(text, str) and (match := _PREFIXED.fullmatch(plain)):
        word, operator, number = match[2], match[1] or IS, 0
    else:
        raise InputError(
            f'{quote(text)} cannot be read. Write as in "in_suit", "not in_suit", "rank >= 9" or '
            '"most rank".'
        )
    return Term(re.sub("[ -]", "_", word), operator, number)


def _check_term(term: Term, key: str, own: Collection[str]) -> None:
    if term.word not in WORDS and term.word not in own:
        raise unknown_name("fact or measure", term.word, [*WORDS, *own])
    if key == "if" and term.operator in (MOST, LEAST):
        raise InputError(f'"{term}" is no condition. Move it to prefer.')
    if term.word in own:
        return
    if WORDS[term.word].is_fact and term.operator not in (IS, NOT):
        raise InputError(f'{term.word} is a fact. Write "{term.word}" or "not {term.word}".')
    if not WORDS[term.word].is_fact and term.operator in (IS, NOT):
        example = f"{term.word} >= 2" if key == "if" else f"most {term.word}"
        raise InputError(f'{term.word} is a measure. Write as in "{example}".')


def _terms(table: Mapping[str, object], key: str) -> tuple[Term, ...]:
    written = table.get(key, [])
    listed = written if isinstance(written, list) else str(written).split(",")
    return tuple(dict.fromkeys(map(parse_term, listed)))


def _parse_tip(table: object) -> Tip:
    if not isinstance(table, Mapping) or not table:
        raise InputError('it says nothing. Write as in if = ["turns_up"].')
    plain = {str(key).strip().lower(): value for key, value in table.items()}
    for key in plain:
        if key not in ("if", "prefer"):
            raise unknown_name("key", key, ("if", "prefer"))
    tip = Tip(_terms(plain, "if"), _terms(plain, "prefer"))
    if len(tip.terms) > MOST_TERMS:
        raise InputError(f"it has over {MOST_TERMS} conditions and preferences. Shorten it.")
    return tip


def parse_tips(tables: object) -> Tips:
    """From a file's `[[tips]]`. `check_tips` then says whether they make sense."""
    if not isinstance(tables, list) or not 1 <= len(tables) <= MOST_TIPS:
        raise InputError(
            f'a list has 1 to {MOST_TIPS} tips. Write each as [[tips]], with if = ["turns_up"] or '
            "the like under it."
        )
    tips = []
    for place, table in enumerate(tables, 1):
        try:
            tips.append(_parse_tip(table))
        except InputError as error:
            raise InputError(f"tip {place}: {error}") from None
    return tuple(tips)


@functools.lru_cache(10_000)
def _with_implied(conditions: tuple[Term, ...]) -> list[Term]:
    known = list(conditions)
    for term in known:  # which grows as it is walked
        implied = _IMPLIED.get(term.word, []) if term.operator == IS else []
        known += [each for each in map(parse_term, implied) if each not in known]
    return known


@functools.lru_cache(10_000)  # a search asks about the same tips again and again
def _possible_values(tip: Tip, word: str) -> list[float]:
    """Those that a move which meets the tip may have. A user's word may have any."""
    conditions = [term for term in _with_implied(tip.conditions) if term.word == word]
    if word not in WORDS:
        near = [0.0, *(term.number for term in conditions)]
        values = [value + step for value in near for step in (-1e-10, 0, 1e-10, 1, -1)]
    elif word == "deal" or (tip.deals and WORDS[word].of_cards_moved):
        values = [int(word == "deal" and tip.deals)]
    else:
        values = list(range(WORDS[word].lowest, WORDS[word].highest + 1))
    return [value for value in values if all(term.holds_for(value) for term in conditions)]


def _is_sure(term: Term, tip: Tip) -> bool:
    """Does every move that meets the tip meet this condition?"""
    if term.word not in WORDS:
        return term in tip.conditions
    return all(map(term.holds_for, _possible_values(tip, term.word)))


def why_never(tip: Tip, earlier: Sequence[Tip]) -> str | None:
    """The reason, if the tip can never choose a move in any game."""
    for term in _with_implied(tip.conditions):
        if not _possible_values(tip, term.word):
            wanted = " and ".join(f'"{each}"' for each in tip.conditions)
            return f"no move meets {wanted}. Drop or change a condition."
    for place, other in enumerate(earlier, 1):
        if other.deals == tip.deals and all(_is_sure(term, tip) for term in other.conditions):
            return f"tip {place} takes every move that it could. Put it before that one."
    return None


def check_tips(tips: Tips, own: Collection[str] = ()) -> None:
    """`own` names the user's features."""
    for place, tip in enumerate(tips, 1):
        try:
            for key, terms in (("if", tip.conditions), ("prefer", tip.preferences)):
                for term in terms:
                    _check_term(term, key, own)
        except InputError as error:
            raise InputError(f"tip {place}: {error}") from None
        if reason := why_never(tip, tips[: place - 1]):
            raise InputError(f"tip {place} can never apply: {reason}")


def tips_text(tips: Tips) -> str:
    """As `[[tips]]` tables with a line for each key, the way a person writes them."""
    tables = [
        [
            f"{key} = {json.dumps(terms, ensure_ascii=False)}"
            for key, terms in tip.to_record().items()
            if terms or key == "if"
        ]
        for tip in tips
    ]
    return "".join("\n".join(["", "[[tips]]", *lines, ""]) for lines in tables)


def idle_passes_allowed(tips: Tips) -> int:
    """A list with tips for when a pass has been idle needs one more pass to try them."""
    return 2 if "idle_pass" in words_in(tips) else 1
