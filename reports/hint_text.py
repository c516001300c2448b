"""What `hint` prints: one recommendation first, and then every move."""

import textwrap

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, game_of, table_of
from pauchok.engine.running.frames import records
from pauchok.engine.search.stock_moves import is_look_free
from pauchok.engine.studies.hint.advice import Advice, Outlook
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.move_words import move_phrase, numbered_line, stretch_instruction, stretches
from pauchok.reports.tables import text_table
from pauchok.reports.wording import listed, percent, percent_range

_FORGOTTEN = deferred(
    "The board leaves out cards that have been through the waste. The chances are for a player "
    "who remembers them, and the advice would be surer if you named them."
)


def _recommendation(board: Position, line: list[Move]) -> str:
    if not line:
        return gettext("No move was found that leads to a new card or a win.")
    first, *later = stretches(Position(game_of(board), table_of(board.view())), line)
    play = gettext(
        "Play {move}. {instruction}", move=first.notation, instruction=stretch_instruction(first)
    )
    if line[0].is_deal and is_look_free(board.rules, table_of(board)):
        why = gettext("You lose nothing by going through the stock first, to see all its cards.")
        play = f"{play} {why}"
    lines = [numbered_line(each, stretch_instruction(each)) for each in later]
    return "\n".join([play, gettext("Then:"), *lines]) if later else play


def _moves_table(board: Position, advice: Advice) -> str:
    rows = [
        [
            move_phrase(board, Move.parse(row["move"])),
            percent(row["win_chance"]),
            percent_range(row["ci_low"], row["ci_high"]),
        ]
        for row in records(advice.moves)
    ]
    return text_table([gettext("move"), gettext("chance of a win"), gettext("95% interval")], rows)


def _level_sentence(advice: Advice) -> str:
    if not advice.level:
        return gettext("The first move is clearly the best.")
    return gettext(
        "No clear difference was found between {first} and {others}. The advice is the choice of "
        "our strongest bot.",
        first=advice.line[0],
        others=listed(list(map(str, advice.level))),
    )


def _notes(advice: Advice) -> str:
    method = ngettext(
        "Each chance is how often a quick bot, seeing no hidden card, won after that move. All "
        "moves were tried on the same {count} layout of the unseen cards.",
        "Each chance is how often a quick bot, seeing no hidden card, won after that move. All "
        "moves were tried on the same {count} layouts of the unseen cards.",
        advice.moves["samples"].iloc[0],
    )
    level = [_level_sentence(advice)] if len(advice.moves) > 1 else []
    forgotten = [gettext(_FORGOTTEN)] * advice.has_forgotten_cards
    return "\n".join(textwrap.fill(text, 100) for text in [*level, method, *forgotten])


def hint_text(board: Position, advice: Advice) -> str:
    """`board` may name hidden cards, but the text does not."""
    if advice.outlook is Outlook.WON:
        return gettext("The game is won.")
    if advice.outlook is Outlook.NO_MOVES:
        return gettext("No move is possible: the game is lost.")
    if advice.outlook is Outlook.LOST:
        return gettext("The game is lost: no play can win it, whatever the unseen cards are.")
    line = _recommendation(board, advice.line)
    if advice.outlook is Outlook.SURE_WIN:
        return "\n".join([gettext("This line wins for certain."), line])
    if advice.outlook is Outlook.NO_LAYOUT_WON:
        bleak = ngettext(
            "The game is probably lost: no move won in {count} layout of the unseen cards.",
            "The game is probably lost: no move won in {count} layouts of the unseen cards.",
            advice.moves["samples"].iloc[0],
        )
        return f"{bleak}\n{line}"
    return "\n\n".join([line, _moves_table(board, advice), _notes(advice)])
