"""Cards and moves in words, in the current language."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pauchok.engine.game.cards import KING, SUIT_LETTERS, UNSEEN
from pauchok.engine.game.notation import SUIT_SIGNS, Move
from pauchok.engine.game.position import Card, Position, Tableau, table_of
from pauchok.engine.game.table import WASTE, pile_cards
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.wording import listed, rank_text

_MOST_DEALS_AS_ONE = 99  # as many as `deal x99` can be read back as

# By where the cards go.
_FROM_COLUMN = {
    "foundation": deferred("Move the {cards} from column {source} to a foundation."),
    "card": deferred("Move the {cards} from column {source} onto the {card} in column {target}."),
    "empty": deferred("Move the {cards} from column {source} to the empty column {target}."),
}
_FROM_WASTE = {
    "foundation": deferred("Move the {cards} from the waste to a foundation."),
    "card": deferred("Move the {cards} from the waste onto the {card} in column {target}."),
    "empty": deferred("Move the {cards} from the waste to the empty column {target}."),
}
_FROM_FOUNDATION = {
    "card": deferred(
        "Bring the {cards} back from its foundation onto the {card} in column {target}."
    ),
    "empty": deferred("Bring the {cards} back from its foundation to the empty column {target}."),
}


def card_text(card: Card) -> str:
    return rank_text(card.rank) + SUIT_SIGNS[SUIT_LETTERS.index(card.suit)]


def moved_cards(before: Tableau, move: Move) -> list[Card]:
    """From the head of the group. The move is not a deal."""
    if move.source_column is not None:
        return before.face_up[move.source_column][-move.cards :]
    if move.from_waste:
        return before.waste[-1:]
    return [next(card for card in before.foundations if move.source == f"f{card}")]


def _group_text(before: Tableau, move: Move) -> str:
    head, *others = map(card_text, moved_cards(before, move))
    return f"{head}…{others[-1]}" if others else head


def turns_waste_over(before: Tableau, move: Move) -> bool:
    return move.is_deal and not before.stock_size


def move_phrase(before: Tableau, move: Move) -> str:
    """Short enough to stand inside a sentence: `7♥ onto 8♣ (6>2)`."""
    if move.is_deal:
        return gettext("dealing") if before.stock_size else gettext("turning the waste over")
    cards = _group_text(before, move)
    if move.target is None:
        return gettext("{cards} to a foundation ({move})", cards=cards, move=move)
    if landing := before.face_up[move.target]:
        card = card_text(landing[-1])
        return gettext("{cards} onto {card} ({move})", cards=cards, card=card, move=move)
    return gettext("{cards} to an empty column ({move})", cards=cards, move=move)


def _deal_instruction(before: Tableau) -> str:
    if not before.rules.draw:
        return gettext("Deal from the stock.")
    if not before.stock_size:
        return gettext("Turn the waste over to make the stock again.")
    if (count := min(before.rules.draw, before.stock_size)) == 1:
        return gettext("Turn a card from the stock.")
    return ngettext(
        "Turn {count} card from the stock.", "Turn {count} cards from the stock.", count
    )


def instruction(before: Tableau, move: Move) -> str:
    """It names no card that was hidden before the move."""
    if move.is_deal:
        return _deal_instruction(before)
    sentences = _FROM_WASTE if move.from_waste else _FROM_FOUNDATION
    named: dict[str, object] = {"cards": _group_text(before, move)}
    if move.source_column is not None:
        sentences, named["source"] = _FROM_COLUMN, move.source_column + 1
    if move.target is None:
        return gettext(sentences["foundation"], **named)
    named["target"] = move.target + 1
    if landing := before.face_up[move.target]:
        return gettext(sentences["card"], card=card_text(landing[-1]), **named)
    return gettext(sentences["empty"], **named)


def turned_cards(before: Tableau, after: Tableau) -> dict[int, Card]:
    """By column."""
    columns = enumerate(zip(before.face_down, after.face_down, after.face_up, strict=True))
    return {column: cards[0] for column, (old, new, cards) in columns if new < old}


def drawn_cards(before: Tableau, after: Tableau) -> list[Card]:
    """Those that a move has turned onto the waste."""
    return after.waste[len(before.waste) :]


def runs_removed(before: Tableau, after: Tableau) -> int:
    return max(after.removed - before.removed, 0) // KING


def move_story(before: Position, after: Position, move: Move) -> str:
    """The instruction, and what followed by itself."""
    sentences = [instruction(before, move)]
    sentences += [gettext("A whole run leaves the table.")] * runs_removed(before, after)
    if turned := list(map(card_text, turned_cards(before, after).values())):
        sentences.append(gettext("That turns up the {cards}.", cards=listed(turned)))
    if len(drawn := list(map(card_text, drawn_cards(before, after)))) == 1:
        sentences.append(gettext("It is the {card}.", card=drawn[0]))
    elif drawn:
        sentences.append(gettext("They are the {cards}.", cards=listed(drawn)))
    return " ".join(sentences)


def walk(start: Position, moves: Sequence[Move]) -> Iterator[tuple[Position, Position, Move]]:
    """The positions before and after each move, and the move."""
    after = start
    for move in moves:
        before = after
        after = before.copy()
        after.push(move)
        yield before, after, move


class Stretch(NamedTuple):
    """One move, or several deals onto the waste that are told as one."""

    first: int  # its first move's place in the line, from 0
    times: int
    before: Position
    after: Position
    move: Move

    @property
    def places(self) -> slice:
        return slice(self.first, self.first + self.times)

    @property
    def notation(self) -> str:
        return f"{self.move} x{self.times}" if self.times > 1 else str(self.move)


def stretches(
    start: Position, moves: Sequence[Move], marks: Sequence[object] = ()
) -> list[Stretch]:
    """`marks` has one for each move, if any. Deals whose marks differ stay apart."""
    found: list[Stretch] = []
    for place, (before, after, move) in enumerate(walk(start, moves)):
        deals_again = place and move.is_deal and moves[place - 1].is_deal and start.rules.draw
        alike = not marks or marks[place] == marks[place - 1]
        if deals_again and alike and found[-1].times < _MOST_DEALS_AS_ONE:
            found[-1] = found[-1]._replace(times=found[-1].times + 1, after=after)
        else:
            found.append(Stretch(place, 1, before, after, move))
    return found


def stretch_phrase(stretch: Stretch) -> str:
    if stretch.times == 1:
        return move_phrase(stretch.before, stretch.move)
    return ngettext("dealing {count} time", "dealing {count} times", stretch.times)


def stretch_instruction(stretch: Stretch) -> str:
    """It names the card that the deals end on, unless that is written as unseen."""
    if stretch.times == 1:
        return instruction(stretch.before, stretch.move)
    if not stretch.after.waste:
        return ngettext(
            "Deal {count} time, until the waste is turned over.",
            "Deal {count} times, until the waste is turned over.",
            stretch.times,
        )
    if pile_cards(table_of(stretch.after), WASTE)[-1] == UNSEEN:
        return ngettext("Deal {count} time.", "Deal {count} times.", stretch.times)
    return ngettext(
        "Deal {count} time, until the {card} is on top of the waste.",
        "Deal {count} times, until the {card} is on top of the waste.",
        stretch.times,
        card=card_text(stretch.after.waste[-1]),
    )


def stretch_story(stretch: Stretch) -> str:
    if stretch.times == 1:
        return move_story(stretch.before, stretch.after, stretch.move)
    return stretch_instruction(stretch)


def numbered_line(stretch: Stretch, words: str) -> str:
    """The words are a comment, so `replay` reads a list of these back."""
    return f"{stretch.first + 1:>4}. {stretch.notation:<8} # {words}"


def line_text(start: Position, moves: Sequence[Move]) -> str:
    return "\n".join(numbered_line(each, stretch_story(each)) for each in stretches(start, moves))
