"""Sorting a typed board's lines: the piles that have labels, titles, and the table itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pauchok.engine.errors import InputError
from pauchok.engine.formats.boards import piles
from pauchok.engine.formats.boards.columns import is_column, unlabelled
from pauchok.engine.formats.boards.rows import BLANK_CELLS, is_row_header
from pauchok.engine.formats.boards.written import WrittenBoard
from pauchok.engine.formats.cards import check_tens_and_aces
from pauchok.engine.formats.layouts import read_pass
from pauchok.engine.formats.sources import (
    Line,
    Source,
    is_blank,
    is_comment,
    is_title,
    reading_line,
    without_comment,
)

FORMS = (
    "A board is a column a line, rows as on screen, PySolFC's or Freecell Solver's text, or our "
    "JSON or Solvitaire's."
)

_LABELS = {
    "stock": r"(?:cards (?:left )?in (?:the )?)?stock(?: \([0-9]+\))?|talon|колода|запас",
    "waste": r"waste(?: pile)?(?: \([0-9]+\))?|discards?|сброс",
    "pass": r"(?:pass|проход)(?=\W*[0-9]|[:=])",
    "foundations": r"foundations?|founds?|дома?|основани[яе]",
    "free cells": r"freecells?|fc",
}
_LABELLED = {
    name: re.compile(rf'[",;| ]*(?:{label})(?!\w) ?[:=]?(.*)', re.IGNORECASE)
    for name, label in _LABELS.items()
}
_STOCK_AFTER_COUNT = re.compile(r"([0-9]+) cards? (?:left )?in (?:the )?stock", re.IGNORECASE)
_OF_SO_MANY = re.compile(r" ?(?:/|of|из) ?[0-9]$")  # pass 2 of 3
_LONGEST_CARD = 3
_TOP_CARD = r"(?:\[ ?\]|--|\[?(?:10|\w)[cshdтпчб♣♠♥♦]\]?)"
_SIDE_FOUNDATION = re.compile(
    rf"(?:^|(?<=[\t,;|])|(?<=  ))(?:({_TOP_CARD}) ?F[1-8]|F[1-8]:? ?({_TOP_CARD})?)[\s,;|]*$",
    re.IGNORECASE,
)
_HASH_MARK = re.compile(r"(?<![^\s,;|<:])##(?![^\s,;|>])")


@dataclass
class SortedLines:
    board: WrittenBoard = field(default_factory=WrittenBoard)  # with no columns yet
    table: list[Line] = field(default_factory=list)  # a blank one has no text
    labels: set[str] = field(default_factory=set)


def _labelled(text: str) -> tuple[str | None, str]:
    """The pile that this line names, if any, and the rest of the line."""
    plain = " ".join(text.split())
    if count := _STOCK_AFTER_COUNT.fullmatch(plain):
        return "stock", count[1]
    for name, pattern in _LABELLED.items():
        if match := pattern.fullmatch(plain):
            return name, match[1].strip()
    return None, plain


def _uncommented(text: str) -> str:
    """`##` among cards is an unseen card. Before words, or alone, it starts a comment."""
    marked = without_comment(_HASH_MARK.sub("??", text))
    cards = piles.tokens(unlabelled(_labelled(marked)[1]))
    only_cards = all(piles.is_pile_token(card) or card in BLANK_CELLS for card in cards)
    if only_cards and text.rstrip() != "##":
        return marked
    return without_comment(text)


def _is_title(text: str) -> bool:
    plain = " ".join(text.split())
    words = piles.tokens(plain)
    cards = [word for word in words if piles.is_pile_token(word) and not word.isdigit()]
    if is_column(plain) or is_row_header(text) or 2 * len(cards) >= len(words):
        return False
    return is_title(plain)


def _read_labelled(found: SortedLines, name: str, text: str, line: int) -> None:
    if name in found.labels:
        raise InputError(f"a second {name} line. Keep one.")
    found.labels.add(name)
    if name == "stock":
        found.board.stock = piles.read_stock(text, line)
    elif name == "waste":
        found.board.waste = piles.read_stock(text, line)
    elif name == "pass":
        found.board.pass_number = read_pass(_OF_SO_MANY.sub("", text.strip('",;| ')))
    elif name == "foundations":
        found.board.foundations += piles.read_foundations(text, line)
    elif text.strip(" -"):
        raise InputError("none of our games has free cells. Is this a board of another game?")


def _take_side_foundation(found: SortedLines, line: Line) -> Line:
    """The row without a foundation that is drawn at its right, as `[] F1` or `3H F2`."""
    side = _SIDE_FOUNDATION.search(line.text)
    if not side:
        return line
    if top := (side[1] or side[2] or "").strip("[] -"):
        with reading_line(line.number):
            found.board.foundations += piles.read_pile(top, line.number)
    return line._replace(text=line.text[: side.start()].rstrip(" "))


def _check_first(line: Line) -> None:
    """Another program's form shows on its first line."""
    plain = " ".join(word for word in re.split(r"[\s,;|]", line.text) if word not in BLANK_CELLS)
    if is_row_header(line.text):
        return
    try:
        piles.read_pile(unlabelled(plain), line.number)
    except InputError as error:
        typed_cards = all(len(word) <= _LONGEST_CARD for word in piles.tokens(plain))
        raise line.error(error if typed_cards else f"{error} {FORMS}") from None


def sort_lines(source: Source, lines: Sequence[Line]) -> SortedLines:
    found = SortedLines()
    spellings: set[str] = set()
    started = False
    for number, typed in lines:
        raw = typed.replace("\u00a0", " ")
        line = Line(number, "" if raw.startswith("```") else _uncommented(raw))
        line = _take_side_foundation(found, line)
        name, rest = _labelled(line.text)
        if name:
            with reading_line(line.number):
                _read_labelled(found, name, rest, number)
        elif is_blank(line.text):
            if not is_comment(raw) and not piles.tokens(line.text):
                found.table.append(Line(number, ""))
                continue
        elif not started and _is_title(line.text):
            source.skip(line)
            rest = ""
        else:
            if not started:
                _check_first(line)
            started = True
            found.table.append(line)
        spellings.update(filter(piles.is_pile_token, piles.tokens(rest)))
        if not started:
            found.table.clear()  # blank lines above a label or a title are no columns
    if not started and not found.labels:
        raise source.refusal(f"this is no board. {FORMS}")
    check_tens_and_aces(spellings)
    return found
