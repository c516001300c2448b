"""Cards and moves in words, in the current language."""

from collections.abc import Iterator, Sequence

from pauchok.engine.game.cards import KING, SUIT_LETTERS
from pauchok.engine.game.notation import SUIT_SIGNS, Move
from pauchok.engine.game.position import Card, Position, Tableau
from pauchok.reports.language import gettext
from pauchok.reports.wording import listed, rank_text


def card_text(card: Card) -> str:
    return rank_text(card.rank) + SUIT_SIGNS[SUIT_LETTERS.index(card.suit)]


def _moved_cards(before: Tableau, source: int, count: int) -> str:
    cards = before.face_up[source][-count:]
    return card_text(cards[0]) if count == 1 else f"{card_text(cards[0])}…{card_text(cards[-1])}"


def move_phrase(before: Tableau, move: Move) -> str:
    """Short enough to stand inside a sentence: `7♥ onto 8♣ (6>2)`."""
    if move.source is None:
        return gettext("dealing")
    cards = _moved_cards(before, move.source, move.cards)
    if move.target is None:
        return gettext("{cards} to a foundation ({move})", cards=cards, move=move)
    if landing := before.face_up[move.target]:
        card = card_text(landing[-1])
        return gettext("{cards} onto {card} ({move})", cards=cards, card=card, move=move)
    return gettext("{cards} to an empty column ({move})", cards=cards, move=move)


def instruction(before: Tableau, move: Move) -> str:
    """It names no card that was hidden before the move."""
    if move.source is None:
        return gettext("Deal from the stock.")
    named = {"cards": _moved_cards(before, move.source, move.cards), "source": move.source + 1}
    if move.target is None:
        return gettext("Move the {cards} from column {source} to a foundation.", **named)
    named["target"] = move.target + 1
    if landing := before.face_up[move.target]:
        return gettext(
            "Move the {cards} from column {source} onto the {card} in column {target}.",
            card=card_text(landing[-1]),
            **named,
        )
    return gettext("Move the {cards} from column {source} to the empty column {target}.", **named)


def turned_cards(before: Tableau, after: Tableau) -> dict[int, Card]:
    """By column."""
    columns = enumerate(zip(before.face_down, after.face_down, after.face_up, strict=True))
    return {column: cards[0] for column, (old, new, cards) in columns if new < old}


def runs_removed(before: Tableau, after: Tableau) -> int:
    return (after.removed - before.removed) // KING


def move_story(before: Position, after: Position, move: Move) -> str:
    """The instruction, and what followed by itself."""
    sentences = [instruction(before, move)]
    sentences += [gettext("A whole run leaves the table.")] * runs_removed(before, after)
    if turned := list(map(card_text, turned_cards(before, after).values())):
        sentences.append(gettext("That turns up the {cards}.", cards=listed(turned)))
    return " ".join(sentences)


def walk(start: Position, moves: Sequence[Move]) -> Iterator[tuple[Position, Position, Move]]:
    """The positions before and after each move, and the move."""
    after = start
    for move in moves:
        before = after
        after = before.copy()
        after.push(move)
        yield before, after, move


def numbered_lines(moves: Sequence[Move], words: Sequence[str], first: int = 1) -> str:
    """The words are comments, so `replay` reads the list back."""
    pairs = enumerate(zip(moves, words, strict=True), first)
    return "\n".join(f"{step:>4}. {move!s:<8} # {text}" for step, (move, text) in pairs)


def line_text(start: Position, moves: Sequence[Move], first: int = 1) -> str:
    return numbered_lines(moves, [move_story(*step) for step in walk(start, moves)], first)
