"""Moves as people type them: in our notation or in words, with columns from 1."""

import difflib
import re

from pauchok.engine.errors import InputError
from pauchok.engine.formats.moves.written import WrittenMove
from pauchok.engine.formats.sources import Source, counted, is_blank, is_title, without_comment
from pauchok.engine.game.notation import Move

FORMS = "Moves may also be `3 to 5`, `move 3 5 2`, Freecell Solver's lines, a table or JSON."

_COLUMN = r"(?:(?:column|col|pile|столбца|столбец) )?"
_FROM = rf"{_COLUMN}(?P<source>[0-9]{{1,2}})"
_TO = rf"(?:the )?{_COLUMN}(?P<target>[0-9]{{1,2}}|f|foundations?|дом)\b"
_ONTO = r"(?:to|onto|на|в)"
_IN_WORDS = [
    re.compile(rf"(?<![\w>]){pattern}\.?")
    for pattern in (
        rf"(?:move )?(?P<count>[0-9]{{1,3}}|a|one) cards? from {_FROM} {_ONTO} {_TO}",
        rf"move {_FROM} {_TO}(?: (?P<count>[0-9]{{1,3}})(?![\w.):]| ?[->→]| {_ONTO} ))?",
        rf"(?:move )?(?:from |из |с )?{_FROM} {_ONTO} {_TO}"
        r"(?: ?[x×*х] ?(?P<count>[0-9]{1,3})|,? \(?(?P<cards>[0-9]{1,3}) cards?\)?)?",
    )
]
_STEP_NUMBER = re.compile(r"(?<![0-9>x])(?:move |step )?[0-9]+[.):]")
_SYNONYMS = {"раздача": "deal", "сдача": "deal", "отмена": "undo"}
_TITLE_WORDS = ("move", "moves", "solution", "решение", "ходы")
_LIKE_A_MOVE = re.compile(
    r"""
    [0-9] \s? -? [>→]
    | \b[0-9]{1,2} (?: \s?-\s? | \s ) (?:[0-9]{1,2}|f)\b (?!\ssuit)     # 4-5, mvoe 4 5
    | \b[0-9]{1,2} \s (?!of)\w{1,4} \s (?:[0-9]{1,2}|f)\b (?!\s[a-z])  # 4 ot 5
    | \b(?:stack|column) \s [0-9]
    | \b(?:undo|deal)\b (?! \W* (?:number\s)? [0-9])                    # but not `for deal 7`
    | ^\W* (?:move|deal) \s [0-9]+ \W*$
    """,
    re.VERBOSE,
)


def _as_notation(match: re.Match[str]) -> str:
    parts = match.groupdict()
    count = parts["count"] or parts.get("cards") or ""
    target = parts["target"] if parts["target"].isdigit() else "f"
    return f" {parts['source']}>{target}{f'x{count}' if count.isdigit() else ''} "


def parse_move_list(text: str, line: int) -> list[WrittenMove]:
    """Moves between spaces or commas, perhaps numbered."""
    plain = " ".join(text.lower().split())
    for pattern in _IN_WORDS:
        plain = pattern.sub(_as_notation, plain)
    plain = re.sub(r" ?(->|[>→]) ?", r"\1", plain)
    plain = re.sub(r"(?<=[0-9]) ?([x×*х]) ?(?=[0-9])", r"\1", plain)
    words = re.findall(r"[^\s,;|\"'\[\]]+", _STEP_NUMBER.sub(" ", plain))
    words = [_SYNONYMS.get(word, word) for word in words]
    return [WrittenMove(line, None if word == "undo" else Move.parse(word)) for word in words]


def holds_a_move(text: str) -> bool:
    """Or what may be one mistyped. A lone word is taken for a move, unless it is a usual title."""
    words = re.findall(r"\w+", text.lower())
    if len(words) == 1 and not text.strip().endswith(":"):
        return words[0] not in _TITLE_WORDS
    near_misses = all(difflib.get_close_matches(word, ("deal", "undo"), 1, 0.7) for word in words)
    return near_misses or bool(_LIKE_A_MOVE.search(" ".join(text.lower().split())))


def read_typed(source: Source) -> list[WrittenMove]:
    moves: list[WrittenMove] = []
    for line in source.content():
        text = without_comment(line.text)
        if not moves and is_title(text, holds_a_move):
            source.skip(line)
            continue
        try:
            found = parse_move_list(text, line.number)
        except InputError as error:
            raise line.error(error if moves else f"{error} {FORMS}") from None
        if not found and not is_blank(text):
            source.skip(line, "a step with no move")
        moves += found
    if not moves and any(source.content()):
        raise source.refusal(f"this is no move. Write 3>5, 3>5x2, 3>f or deal. {FORMS}")
    if any(each.move and not each.move.is_deal for each in moves) and ">" not in source.text:
        source.summary = f"Read {counted(len(moves), 'move')}, with columns from 1."
    return moves
