"""A game's rules in plain sentences, made from its keys."""

from pauchok.engine.game.rules import UNLIMITED
from pauchok.engine.game.variants import Game, Variant
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.wording import listed

_DECKS = {1: deferred("It is played with one deck."), 2: deferred("It is played with two decks.")}
_BUILD = {
    "any-suit": deferred("A card goes on one that is a rank higher, of any suit."),
    "same-suit": deferred("A card goes on one that is a rank higher, of the same suit."),
    "same-colour": deferred("A card goes on one that is a rank higher, of the same colour."),
    "alternate-colours": deferred("A card goes on one that is a rank higher, of the other colour."),
}
_GROUPS = {
    "same-suit": deferred("Cards move together if they descend in one suit."),
    "same-colour": deferred("Cards move together if they descend in one colour."),
    "alternate-colours": deferred("Cards move together if they descend in alternate colours."),
    "any-suit": deferred("Cards move together if they descend, whatever their suits."),
    "any-cards": deferred("Any face-up card may move, and takes along all that lies on it."),
}
_EMPTY_COLUMN = {
    "any": deferred("An empty column takes any card or group."),
    "kings": deferred("An empty column takes only a king, or a group that a king leads."),
}
_LEAVE = {
    "whole-runs": deferred("A run of one suit, from king down to ace, leaves the table by itself."),
    "one-by-one": deferred("Cards go to the foundations one by one, by suit, from the ace up."),
}
_ONLY_WHEN_STUCK = deferred(
    "You may deal only when stuck: when no move would turn a card up, empty a column, send a card "
    "to a foundation, or build a card that is not yet built on another."
)


def _layout(variant: Variant) -> str:
    if len(set(variant.heights)) == 1:
        return ngettext(
            "The table has {count} column, with {cards} in each.",
            "The table has {count} columns, with {cards} in each.",
            variant.columns,
            cards=ngettext("{count} card", "{count} cards", variant.heights[0]),
        )
    return ngettext(
        "The table has {count} column. The number of cards in each is {heights}.",
        "The table has {count} columns. The number of cards in each is {heights}.",
        variant.columns,
        heights=listed(list(map(str, variant.heights))),
    )


def _face_down(variant: Variant) -> str:
    if not variant.face_down:
        return gettext("All cards on the table are face up.")
    if sum(variant.face_down_counts) == sum(variant.heights) - variant.columns:
        return gettext("Only the top card of each column is face up.")
    counts = listed(list(map(str, variant.face_down_counts)))
    return gettext("The number of face-down cards in each is {counts}.", counts=counts)


def _draw(variant: Variant) -> str:
    if variant.draw == 1:
        return gettext("A deal turns one card from the stock onto the waste.")
    return ngettext(
        "A deal turns {count} card from the stock onto the waste, or all that are left.",
        "A deal turns {count} cards from the stock onto the waste, or all that are left.",
        variant.draw,
    )


def _passes(variant: Variant) -> str:
    if variant.passes == 1:
        return gettext("You may go through the stock only once.")
    if variant.passes == UNLIMITED:
        return gettext(
            "When the stock is out, the waste is turned over to be the stock again, as often as "
            "you like."
        )
    return ngettext(
        "When the stock is out, the waste is turned over to be the stock again, for {count} pass "
        "in all.",
        "When the stock is out, the waste is turned over to be the stock again, for {count} passes "
        "in all.",
        variant.passes,
    )


def _waste(variant: Variant) -> list[str]:
    return [
        ngettext("The stock has {count} card.", "The stock has {count} cards.", variant.stock),
        _draw(variant),
        gettext("Only the top card of the waste may be played."),
        _passes(variant),
    ]


def _stock(variant: Variant) -> list[str]:
    if not variant.stock:
        return [gettext("There is no stock.")]
    when = [gettext(_ONLY_WHEN_STUCK)] if variant.deal_when == "stuck" else []
    if variant.has_waste:
        return [*_waste(variant), *when]
    size = ngettext(
        "The stock has {count} card, which is dealt onto the first column.",
        "The stock has {count} cards; a deal puts one on each column, from the left.",
        variant.stock,
    )
    if variant.deal_on_empty:
        return [size, *when, gettext("A deal is allowed even when a column is empty.")]
    return [size, *when, gettext("No deal is allowed while a column is empty.")]


def variant_sentences(variant: Variant) -> list[str]:
    return [
        gettext(_DECKS[variant.decks]),
        _layout(variant),
        _face_down(variant),
        gettext(_BUILD[variant.build]),
        gettext(_GROUPS[variant.groups]),
        gettext(_EMPTY_COLUMN[variant.empty_column]),
        *_stock(variant),
        gettext(_LEAVE[variant.leave]),
        *[gettext("A foundation's top card may come back to a column.")] * variant.cards_return,
        gettext("The game is won when every card has left."),
    ]


def rules_sentences(game: Game) -> list[str]:
    return variant_sentences(game.variant)
