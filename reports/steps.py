"""One game, move by move: as text, as CSV and as a page."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, game_of
from pauchok.engine.game.terms import HONEST, UNDO, UNKNOWN, UNWINNABLE
from pauchok.engine.game.variants import Game
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.move_words import (
    Stretch,
    drawn_cards,
    line_text,
    moved_cards,
    runs_removed,
    stretch_story,
    stretches,
    turned_cards,
    turns_waste_over,
    walk,
)
from pauchok.reports.tables import csv_lines
from pauchok.reports.wording import game_title

_ENDINGS = {
    "won": deferred("Won."),
    "no moves": deferred("Lost: no move and no deal is possible."),
    "gave up": deferred("Lost: the player gave up."),
    "circles": deferred("Lost: the player went round in circles."),
    "move limit": deferred("Lost: the move limit was reached."),
    "unfinished": deferred("All moves are legal, and the game is not over."),
}


def game_heading(game: Game, key: int | str | None, player: str | None = None) -> str:
    deal = gettext("the board") if key is None else gettext("deal {key}", key=key)
    heading = f"{game_title(game)}, {deal}"
    return gettext("{game}, played by {player}", game=heading, player=player) if player else heading


class ShownGame(NamedTuple):
    start: Position
    moves: Sequence[Move]
    key: int | str | None  # the deal's number or id
    ending: str
    player: str | None = None
    mode: str = HONEST
    reasons: Sequence[str] = ()  # for each move, if the player can say

    @property
    def title(self) -> str:
        heading = game_heading(game_of(self.start), self.key, self.player)
        if self.mode == UNDO:
            return gettext("{game} (with undo; this is its last try)", game=heading)
        return gettext("{game} (honest)", game=heading) if self.player else heading


def _csv_action(before: Position, after: Position, move: Move) -> str:
    if turns_waste_over(before, move):
        return "the waste is turned over"
    if drawn := drawn_cards(before, after):
        return f"{' '.join(map(str, drawn))} to the waste, {after.stock_size} left"
    if move.is_deal:
        return f"{before.stock_size - after.stock_size} cards dealt, {after.stock_size} left"
    cards = moved_cards(before, move)
    group = str(cards[0]) if move.cards == 1 else f"{cards[0]}…{cards[-1]}"
    if move.target is None:
        return f"{group} to a foundation"
    landing = before.face_up[move.target]
    return f"{group} onto {landing[-1]}" if landing else f"{group} to an empty column"


def steps_csv(start: Position, moves: Sequence[Move], tips: Sequence[int | None] = ()) -> str:
    """Programs read this, so its words are the same in every language."""
    rows: list[list[object]] = [["step", "move", "what", *["tip"] * bool(tips)]]
    for step, (before, after, move) in enumerate(walk(start, moves), 1):
        events = [_csv_action(before, after, move)]
        events += ["a whole run leaves"] * runs_removed(before, after)
        events += [f"turns up {card}" for card in turned_cards(before, after).values()]
        rows.append([step, str(move), "; ".join(events), *tips[step - 1 : step]])
    return csv_lines(rows)


def _board(position: Position) -> str:
    lines = str(position).split("\n")
    numbered = [
        f"{n}: {line}" if n <= position.rules.columns else line for n, line in enumerate(lines, 1)
    ]
    return "\n" + textwrap.indent("\n".join(numbered), "      ") + "\n"


def _result(game: ShownGame, end: Position) -> str:
    turned_up = sum(game.start.face_down) - sum(end.face_down)
    tally = [
        ngettext("{count} move", "{count} moves", len(game.moves)),
        ngettext("{count} card turned up", "{count} cards turned up", turned_up),
        gettext("{count} removed", count=end.removed),
    ]
    return f"{gettext(_ENDINGS[game.ending])} {', '.join(tally)}."


def _starts_a_round(game: ShownGame, stretch: Stretch) -> bool:
    """A deal onto the columns does, and so does turning the waste over."""
    steps = walk(stretch.before, game.moves[stretch.places])
    if game.start.rules.draw:
        return any(turns_waste_over(before, move) for before, _, move in steps)
    return stretch.move.is_deal


def game_text(game: ShownGame, every_board: bool, preface: Sequence[str] = ()) -> str:
    hidden = gettext("Cards in <> and the stock are hidden in play.")
    lines, end = [f"{game.title}. {hidden}", *preface, _board(game.start)], game.start
    marks = range(len(game.moves)) if every_board else game.reasons
    for stretch in stretches(game.start, game.moves, marks):
        words, end = [stretch_story(stretch), *game.reasons[stretch.places][:1]], stretch.after
        lines.append(f"{stretch.first + 1:>4}. {stretch.notation:<8} {' '.join(words)}")
        is_last = stretch.places.stop == len(game.moves)
        if (every_board or is_last or _starts_a_round(game, stretch)) and not end.won:
            lines.append(_board(end))
    lines.append(_result(game, end))
    if legal := end.legal_moves():
        lines.append(gettext("Still legal: {moves}", moves=" ".join(map(str, legal))))
    return "\n".join(lines)


def game_html(game: ShownGame, preface: Sequence[str] = ()) -> str:
    from pauchok.reports.stepper.page import game_page

    end = game.start.copy()
    for move in game.moves:
        end.push(move)
    return game_page(
        game.start, game.moves, game.title, [*preface, _result(game, end)], game.reasons
    )


def _verdict_sentence(row: Mapping[str, Any]) -> str:
    positions = ngettext("{count} position", "{count} positions", row["nodes"])
    if row["verdict"] == UNKNOWN and row.get("timed_out"):
        return gettext(
            "With every card known: unknown when time ran out ({positions}). "
            "That depends on the machine, and a longer --time-limit may settle it.",
            positions=positions,
        )
    if row["verdict"] == UNKNOWN:
        return gettext(
            "With every card known: unknown ({positions}). A larger --budget may settle it.",
            positions=positions,
        )
    if row["verdict"] == UNWINNABLE:
        return gettext(
            "With every card known: unwinnable, by an exhaustive search ({positions}).",
            positions=positions,
        )
    return ngettext(
        "With every card known: winnable in {count} move ({positions}).",
        "With every card known: winnable in {count} moves ({positions}).",
        len(row["moves"]),
        positions=positions,
    )


def solution_text(start: Position, row: Mapping[str, Any]) -> str:
    """From a row of verdicts."""
    heading = game_heading(game_of(start), row["deal"] or row["label"])
    line = line_text(start, list(map(Move.parse, row["moves"])))
    return f"{heading}. {_verdict_sentence(row)}\n{line}".rstrip()


def solution_html(start: Position, row: Mapping[str, Any]) -> str:
    from pauchok.reports.stepper.page import game_page

    heading = game_heading(game_of(start), row["deal"] or row["label"])
    return game_page(start, list(map(Move.parse, row["moves"])), heading, [_verdict_sentence(row)])
