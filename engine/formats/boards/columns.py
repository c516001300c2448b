"""A board with a column on each line: ours, PySolFC's and Freecell Solver's."""

import re
from collections.abc import Sequence

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.boards.piles import read_pile, starts_with_a_count
from pauchok.engine.formats.boards.rows import opening_rows
from pauchok.engine.formats.boards.written import Pile
from pauchok.engine.formats.sources import Line, reading_line
from pauchok.engine.game.position import Position
from pauchok.engine.game.variants import Variant

_PLAIN_COLUMN = re.compile(r"[^\s,;|-]+(?: [^\s,;|-]+)*")
_LABEL = re.compile(r"\"?(?:(?:column|col|pile|столбец)? ?([0-9]{1,2}) ?[:.)]|:) ?", re.IGNORECASE)


def unlabelled(text: str) -> str:
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


def is_column(text: str) -> bool:
    """Does this line show itself to be a column, and not a row or a title?"""
    empty = text.strip("()").lower() in ("-", "–", "—", "--", "empty", "пусто")
    return empty or bool(_LABEL.match(text)) or starts_with_a_count(text)


def with_blanks_as_columns(lines: Sequence[Line], variant: Variant) -> list[Line] | None:
    """PySolFC leaves a line blank for an empty column. None if these lines are not laid out so."""
    kept = list(lines)
    while len(kept) > variant.columns and not kept[-1].text:
        kept.pop()
    filled = [line.text.rstrip() for line in kept if line.text]
    if not len(filled) < len(kept) == variant.columns:
        return None
    plain = all(_PLAIN_COLUMN.fullmatch(text) for text in filled)
    opens_in_rows = [len(text.split()) for text in filled] == opening_rows(variant)
    return kept if plain and not opens_in_rows else None


def read_columns(lines: Sequence[Line]) -> list[Pile]:
    columns: list[Pile] = []
    for line in lines:
        text = " ".join(line.text.split())
        label = _LABEL.match(text)
        with reading_line(line.number):
            if label and label[1] and int(label[1]) != len(columns) + 1:
                raise InputError(
                    f"column {len(columns) + 1} should come next, not {quote(label[0].strip())}."
                )
            columns.append(read_pile(unlabelled(text), line.number))
    return columns


def pysol_text(position: Position) -> str:
    """The board as PySolFC exports and imports it, with the stock as a `Talon:` line."""
    if position.waste or position.pass_number > 1:
        raise InputError("PySolFC's form has no waste and no passes. Use --format table or json.")
    lines = str(position).split("\n")
    columns = ["" if line == "-" else line for line in lines[: position.rules.columns]]
    stock = [line.replace("stock:", "Talon:") for line in lines if line.startswith("stock:")]
    tops = [f"{card.suit}-{str(card)[0]}" for card in position.foundations]
    foundations = [f"Founds: {' '.join(tops)}"] if tops else []
    return "\n".join([*foundations, *stock, *columns])
