"""A game's page, which needs nothing else. Its frames hold only what the player sees."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Card, Position, Tableau
from pauchok.reports.language import gettext, number
from pauchok.reports.move_words import (
    card_text,
    drawn_cards,
    move_story,
    moved_cards,
    runs_removed,
    stretch_story,
    stretches,
    turned_cards,
    walk,
)
from pauchok.reports.templating import environment

TEMPLATES = Path(__file__).parent / "templates"

_WASTE_CARDS_SHOWN = 3

Frame = dict[str, Any]


def _card(card: Card) -> list[str]:
    """Its text, then its styles."""
    return [card_text(card), f"suit-{card.suit}"]


def drawing(position: Tableau) -> Frame:
    piles = zip(position.face_down, position.face_up, strict=True)
    columns = [[["", "back"]] * hidden + list(map(_card, cards)) for hidden, cards in piles]
    picture: Frame = {"columns": columns, "foundations": list(map(_card, position.foundations))}
    if draw := position.rules.draw:
        picture["stock"] = position.stock_size
        picture["waste"] = list(map(_card, position.waste[-min(draw, _WASTE_CARDS_SHOWN) :]))
    return picture


def cards_to_move(picture: Frame, before: Tableau, move: Move) -> list[list[str]]:
    """Of a drawing, for a caller to add a style to. A deal has none."""
    if move.is_deal:
        return []
    if move.source_column is not None:
        return list(picture["columns"][move.source_column][-move.cards :])
    if move.from_waste:
        return list(picture["waste"][-1:])
    (card,) = moved_cards(before, move)
    return [picture["foundations"][before.foundations.index(card)]]


def _mark_changes(frame: Frame, before: Position, after: Position, move: Move) -> None:
    columns = frame["columns"]
    if move.is_deal and before.rules.draw:
        moved = frame["waste"][-len(drawn_cards(before, after)) :]
    elif move.is_deal:
        dealt_on = zip(columns[: before.stock_size], before.face_down, before.face_up, strict=False)
        moved = [cards[-1] for cards, down, up in dealt_on if len(cards) > down + len(up)]
    elif move.target is None or runs_removed(before, after):
        old = list(map(_card, before.foundations))
        moved = [card for card in frame["foundations"] if card not in old]
    else:
        moved = columns[move.target][-move.cards :]
    for card in moved:
        card.append("moved")
    for column in turned_cards(before, after):
        columns[column][-1].append("turned")


def _state(position: Position) -> str:
    if position.won:
        return gettext("The game is won.")
    if not position.rules.draw:
        stock, removed = position.stock_size, position.removed
        return gettext("Stock: {stock}. Removed: {removed}.", stock=stock, removed=removed)
    passes = position.rules.passes
    which = gettext("Pass {number} of {last}.", number=position.pass_number, last=passes)
    return which if passes > 1 else ""


def _frame(position: Position, step: int, last: int, text: str) -> Frame:
    heading = gettext("Move {step} of {last}.", step=number(step), last=number(last))
    state = _state(position)
    return drawing(position) | {"heading": heading, "text": text, "state": state, "note": ""}


def frames(start: Position, moves: Sequence[Move]) -> list[Frame]:
    """One for the start, and one after each move. A caller may add a `note` to any."""
    found = [_frame(start, 0, len(moves), gettext("The starting position."))]
    for step, (before, after, move) in enumerate(walk(start, moves), 1):
        frame = _frame(after, step, len(moves), move_story(before, after, move))
        _mark_changes(frame, before, after, move)
        found.append(frame)
    for stretch in stretches(start, moves):  # for the list of all the moves
        entry = {
            "from": stretch.first + 1,
            "move": stretch.notation,
            "text": stretch_story(stretch),
        }
        found[stretch.places.stop]["entry"] = entry
    return found


def game_page(
    start: Position,
    moves: Sequence[Move],
    title: str,
    sentences: Sequence[str],
    notes: Sequence[str] = (),
) -> str:
    """`notes` go with the moves, one each."""
    shown = frames(start, moves)
    for frame, note in zip(shown[1:], notes, strict=False):
        frame["note"] = note
    template = environment(TEMPLATES).get_template("game.html")
    return template.render(title=title, sentences=sentences, frames=shown)
