"""The log of games that PySolFC saves from its statistics."""

import re

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals.written import WrittenNumbers
from pauchok.engine.formats.sources import OPENING_LINES, Line, Source
from pauchok.engine.formats.tables import heading_key
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.variants import GameChoice

_ROW = re.compile(r"\s*([^\W\d].*?)\s+(\S+)\s+[0-9]{4}-[0-9]{2}-[0-9]{2} +[0-9]{2}:[0-9]{2}\s+\S.*")
_LONGEST_ROW = 200


def _row(line: Line) -> re.Match[str] | None:
    return _ROW.fullmatch(line.text) if len(line.text) <= _LONGEST_ROW else None


def first_row(source: Source) -> int | None:
    return next((line.number for line in source.content(OPENING_LINES) if _row(line)), None)


def _game_key(title: str) -> str:
    return heading_key(re.sub(r"\(.*\)", "", title))


def read_log(source: Source, start: int, choice: GameChoice) -> WrittenNumbers:
    """A log of several games gives the rows of those chosen. A deal played again counts once."""
    source.skip_titles(start, lambda text: re.search(r"\s[0-9]+\s", text))
    rows = []
    for line in source.content():
        if match := _row(line):
            rows.append((line, _game_key(match[1]), match[2]))
        elif line.number > start:
            raise line.error(f"{quote(line.text)} is not a row of PySolFC's log. Take it out.")
    logged = {game for _, game, _ in rows}
    variants = [game.variant for game in choice.games()]
    chosen = {_game_key(name) for each in variants for name in (each.title, *each.aliases)}
    if len(logged) > 1 and logged.isdisjoint(chosen):
        raise InputError(f"this log of several games has no {variants[0].title}. Give --variant.")
    numbers = WrittenNumbers("PySolFC's log")
    for line, game, text in rows:
        if len(logged) > 1 and game not in chosen:
            source.skip(line, "another game")
            continue
        try:
            number = parse_deal_number(text)
        except InputError as error:
            raise line.error(error) from None
        if str(number) in numbers.labels.lines:
            source.skip(line, "a deal played again")
        else:
            numbers.add(number, line.number)
    return numbers
