"""Moves as people type them: in our notation or in words, with columns from 1."""

import difflib
import re

from pauchok.engine.errors import InputError
from pauchok.engine.formats.moves.described import (
    CARD,
    EMPTY,
    FOUNDATION,
    STOCK,
    WASTE,
    DescribedMove,
)
from pauchok.engine.formats.moves.written import WrittenMove
from pauchok.engine.formats.sources import Source, counted, is_blank, is_title, without_comment
from pauchok.engine.game.notation import Move

FORMS = (
    "Moves may also be `3 to 5`, `move 3 5 2`, `9S -> TS`, `waste to 5`, Freecell Solver's "
    "lines, a table or JSON."
)

_COLUMN = r"(?:(?:column|col|pile|столбца|столбец) )?"
_FROM = rf"{_COLUMN}(?P<source>[0-9]{{1,2}})"
_PLACE = r"[0-9]{1,2}|f[1-8]?|foundations?|дом"
_TO = rf"(?:the )?{_COLUMN}(?P<target>{_PLACE})\b"
_ONTO = r"(?:to|onto|на|в)"
_ARROW = rf"(?: ?(?:[-=]{{1,2}}>|→) ?| (?:{_ONTO}|on) )"
_COUNT = r"(?: ?[x×*х] ?(?P<count>[0-9]{1,3})|,? \(?(?P<cards>[0-9]{1,3}) cards?\)?)"
_ANY_TARGET = rf"(?:the |an )?{_COLUMN}(?P<target>{CARD}|c[0-9]{{1,2}}|{_PLACE}|{EMPTY})(?!\w)"
_ANY_ARROW = rf"(?:{_ARROW}| ?> ?)"  # between two numbers, > is our own notation
_WASTE = r"(?:the )?(?:waste|w|сброса?)"
_STOCK = r"(?:the )?(?:stock|talon|s|запаса?|колод[аыу])"
_OFF_TABLE = rf"(?P<source>{_WASTE}|(?:the |a )?(?:foundations?|f[1-8]?|дома?))"
_MOVE_FROM = r"(?:move )?(?:from |из |со? )?"
_DEAL = re.compile(rf"(?<![\w>])(?:{_MOVE_FROM}{_STOCK}{_ANY_ARROW}{_WASTE}|draw)(?![^\Wxх])")
_REDEAL = re.compile(rf"(?<![\w>])(?:{_MOVE_FROM}{_WASTE}{_ANY_ARROW}{_STOCK}|redeal|recycle)\b")
_DEALS = re.compile(r"\b(?:deal|раздача|сдача) ?[x×*х] ?([1-9][0-9]?)\b")
_IN_WORDS = [
    re.compile(rf"(?<![\w>]){pattern}\.?")
    for pattern in (
        rf"(?:move )?(?:the )?(?P<head>{CARD}) (?:from|из) {_OFF_TABLE}{_ANY_ARROW}{_ANY_TARGET}",
        rf"{_MOVE_FROM}{_OFF_TABLE} ?: ?(?P<head>{CARD}){_ANY_ARROW}{_ANY_TARGET}",
        rf"(?:move )?(?P<source>f)(?P<head>{CARD}){_ARROW}{_ANY_TARGET}",
        rf"(?!w>(?:[0-9]+|f)\b){_MOVE_FROM}{_OFF_TABLE}{_ANY_ARROW}{_ANY_TARGET}(?: ?x ?1\b)?",
        rf"move (?P<source>waste|w) {_TO}",
        rf"(?:move )?(?P<count>[0-9]{{1,3}}|a|one) cards? from {_FROM} {_ONTO} {_TO}",
        rf"move {_FROM} {_TO}(?: (?P<count>[0-9]{{1,3}})(?![\w.):]| ?[->→]| {_ONTO} ))?",
        rf"(?:move )?(?:from |из |с )?{_COLUMN}c?(?P<source>[0-9]{{1,2}}){_ARROW}(?:the )?"
        rf"{_COLUMN}c?(?P<target>{_PLACE}){_COUNT}",
        rf"(?:move )?(?P<source>c[0-9]{{1,2}}) ?: ?(?P<head>{CARD}){_ANY_ARROW}{_ANY_TARGET}",
        rf"(?:move )?(?P<source>{CARD}|c[0-9]{{1,2}}){_ANY_ARROW}{_ANY_TARGET}",
        rf"(?:move )?(?:from |из |с )?{_FROM}{_ARROW}{_ANY_TARGET}",
    )
]
_STEP_NUMBER = re.compile(r"(?<![0-9>x])(?:move |step )?[0-9]+[.):]")
_SYNONYMS = {"раздача": "deal", "сдача": "deal", "отмена": "undo"}
_TITLE_WORDS = ("move", "moves", "solution", "решение", "ходы", "sep")  # Excel's `sep=,`
_LIKE_A_MOVE = re.compile(
    r"""
    [0-9] \s? -? [>→] | [-=]> | →
    | \b[0-9]{1,2} (?: \s?-\s? | \s ) (?:[0-9]{1,2}|f)\b (?!\ssuit)     # 4-5, mvoe 4 5
    | \b[0-9]{1,2} \s (?!of)\w{1,4} \s (?:[0-9]{1,2}|f)\b (?!\s[a-z])  # 4 ot 5
    | \b(?:stack|column) \s [0-9]
    | \b(?:w|waste|stock|foundation|f[1-8]?|сброса?) \s (?:to|onto|на|в) \s
    | \b(?:w|waste|s|stock|foundation|f\w{0,3}|сброса?) \s?> | \b(?:w|waste) \s [0-9f]\b
    | \b(?:redeal|recycle)\b | \bdraw (?: \s?x\s?[0-9] | \W+draw\b ) | ^\W*[0-9]+\W+draw\W*$
    | \b(?:undo|deal)\b (?! \W* (?:number\s)? [0-9])                    # but not `for deal 7`
    | ^\W* (?:move|deal) \s [0-9]+ \W*$
    """,
    re.VERBOSE,
)


def _place(words: str) -> str:
    word = words.split()[-1]
    if word.startswith(("f", "дом")):
        return FOUNDATION
    return WASTE if word.startswith(("w", "сброс")) else word


def _move_in(match: re.Match[str]) -> Move | DescribedMove:
    parts = match.groupdict()
    source, target = _place(parts["source"]), _place(parts["target"])
    if count := parts.get("count") or parts.get("cards"):
        return Move.parse(f"{source}>{target}x{count if count.isdigit() else 1}")
    return DescribedMove(source, target, parts.get("head", ""))


def parse_move_list(text: str, line: int) -> list[WrittenMove]:
    """Moves between spaces or commas, perhaps numbered."""
    known: dict[str, Move | DescribedMove | None] = {
        "undo": None,
        "redeal": DescribedMove(WASTE, STOCK),
    }

    def as_one_word(match: re.Match[str]) -> str:
        word = f"M{len(known)}M"  # the text is in lower case, so no word of its own looks so
        known[word] = _move_in(match)
        return f" {word} "

    plain = " ".join(text.lower().split())
    plain = _REDEAL.sub("redeal", _DEAL.sub("deal", plain))
    plain = _DEALS.sub(lambda match: " deal" * int(match[1]), plain)
    for pattern in _IN_WORDS:
        plain = pattern.sub(as_one_word, plain)
    plain = re.sub(r"(?<!M) ?> ?(?!M)", ">", plain)
    plain = re.sub(r"(?<=[0-9]) ?([x×*х]) ?(?=[0-9])", r"\1", plain)
    words = re.findall(r"[^\s,;|\"'\[\]]+", _STEP_NUMBER.sub(" ", plain))
    words = [_SYNONYMS.get(word, word) for word in words]
    return [WrittenMove(line, known[word] if word in known else Move.parse(word)) for word in words]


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
    if any(each.move and str(each.move) != "deal" for each in moves) and ">" not in source.text:
        source.summary = f"Read {counted(len(moves), 'move')}, with columns from 1."
    return moves
