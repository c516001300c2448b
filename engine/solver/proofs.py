"""Pruning that cannot lose a win, for games with foundations. `docs/solver.md` has the proofs."""

from pauchok.engine.game.cards import (
    ANY_SUIT,
    EVERY_SUIT,
    FLOOR,
    KING,
    face_of,
    make_card,
    rank_of,
    suit_of,
)
from pauchok.engine.game.moves import FOUNDATION, make_move
from pauchok.engine.game.rules import (
    Rules,
    builds_on,
    empty_column_takes,
    foundation_count,
    foundation_takes,
    is_joined,
    moves_with,
)
from pauchok.engine.game.table import (
    STOCK,
    WASTE,
    Table,
    card_at,
    foundation_top,
    height,
    stock_size,
    top_card,
    waste_size,
)
from pauchok.engine.kernels.jit import kernel, routine
from pauchok.engine.kernels.vectors import lowest_bit
from pauchok.engine.search.pruning import must_fill_columns

NO_MOVE = -1


@kernel
def _children_can_go_up(rules: Rules, table: Table, card: int) -> bool:
    """Could every card that might land on this one go to a foundation instead?

    That is enough only where groups descend: with `any-cards`, the child may carry other cards.
    """
    for foundation in range(foundation_count(rules)):
        top = foundation_top(table, foundation)
        if rank_of(top) < rank_of(card) - (1 if suit_of(top) == suit_of(card) else 2):
            return False
    return not rules.any_cards


@kernel
def _children_are_up(rules: Rules, table: Table, card: int) -> bool:
    """Has every card left that could land on this one, ride on it, or precede it in its suit?"""
    for foundation in range(foundation_count(rules)):
        top = foundation_top(table, foundation)
        child = make_card(rank_of(card) - 1, suit_of(top))
        uses_it = builds_on(rules, card, child) or is_joined(rules, card, child)
        if top < child and (uses_it or suit_of(top) == suit_of(card)):
            return False
    return True


@kernel
def _is_needless(rules: Rules, table: Table, card: int) -> bool:
    if _children_can_go_up(rules, table, card):
        return True
    # Where any suit builds in descending groups, the first test covers the second. Where cards
    # return, a child that is up may be wanted back.
    stricter = rules.any_cards or rules.build_match != ANY_SUIT
    return stricter and not rules.cards_return and _children_are_up(rules, table, card)


@kernel
def safe_foundation_move(rules: Rules, table: Table) -> int:
    """A move that keeps every won position won, so that no other need be tried.

    While stock remains there is none if a deal needs full columns, as any card may be the
    filling. Nor is there with `any-cards`, where any card may carry off what is dealt on it,
    or with `deal_when = "stuck"`, where it may uncover a move that forbids the deal. The waste's
    top card is never forced: taking it changes which cards later passes turn up.
    """
    if not rules.one_by_one or must_fill_columns(rules, table):
        return NO_MOVE
    if (rules.any_cards or rules.deal_when_stuck) and stock_size(table) + waste_size(table) > 0:
        return NO_MOVE
    for column in range(rules.columns):
        card = top_card(table, column)
        if card != FLOOR and _is_needless(rules, table, card):  # noqa: SIM102
            if foundation_takes(rules, table, card):
                return make_move(column, FOUNDATION, 1)
    return NO_MOVE


@kernel
def _has(faces: int, face: int) -> bool:
    return bool(faces >> face & 1)


@kernel
def _parents(rules: Rules, card: int) -> int:
    """The set of faces that a card builds on."""
    if rules.build_match == ANY_SUIT:
        return EVERY_SUIT << rank_of(card) + 1
    faces = 0
    for suit in range(4):
        parent = make_card(rank_of(card) + 1, suit)
        faces |= builds_on(rules, parent, card) << parent
    return faces


@kernel
def _could_land(rules: Rules, card: int, bare: int) -> bool:
    if rank_of(card) < KING and bare & _parents(rules, card):
        return True
    return _has(bare, FLOOR) and empty_column_takes(rules, card)


@kernel
def _dig(rules: Rules, table: Table, column: int, bare: int, founded: int) -> tuple[int, int, bool]:
    """Add what one column could lay bare or send up. Also says if it could all be laid bare."""
    exposed = liftable = all_exposed = True
    for level in range(height(table, column), 0, -1):
        card, lower = face_of(card_at(table, column, level)), card_at(table, column, level - 1)
        goes_up = exposed and _has(founded, card - 1)
        bare |= exposed << card
        founded |= goes_up << card
        all_exposed &= exposed
        exposed = goes_up or _could_land(rules, card, bare)
        liftable = exposed or moves_with(rules, lower, card)
        if not liftable:
            return bare, founded, all_exposed and level == 1
    return bare | exposed << FLOOR, founded, all_exposed


@kernel
def _faces_in(table: Table, pile: int) -> int:
    faces = 0
    for level in range(1, height(table, pile) + 1):
        faces |= 1 << card_at(table, pile, level)
    return faces


@kernel
def _foundation_faces(rules: Rules, table: Table) -> int:
    """Those that a foundation has on top, or could have by giving cards back."""
    faces = 0
    for foundation in range(foundation_count(rules)):
        top = foundation_top(table, foundation)
        lowest = top - rank_of(top) if rules.cards_return else top
        faces |= (2 << top) - (1 << lowest)
    return faces


@kernel
def _bring(rules: Rules, spare: int, bare: int, founded: int) -> tuple[int, int]:
    """Add what cards from outside the columns could offer as places, or send up."""
    while spare:
        card = lowest_bit(spare)
        spare ^= 1 << card
        bare |= _could_land(rules, card, bare) << card
        founded |= _has(founded, card - 1) << card
    return bare, founded


@routine
def is_deadlocked(rules: Rules, table: Table) -> bool:
    """Is some card buried for good, even if landing places never filled up?

    No deal may be left to fall on the columns. Every card of a waste and its stock, and every card
    that may return, is taken to be at hand. This holds for every `build`, `groups` and
    `empty_column`, since it asks the rules for each.
    """
    bare, founded = 0, _foundation_faces(rules, table)
    spare = _faces_in(table, WASTE) | _faces_in(table, STOCK)
    spare |= founded & ~EVERY_SUIT if rules.cards_return else 0
    while True:
        known_bare, known_founded, solved = bare, founded, True
        bare, founded = _bring(rules, spare, bare, founded)
        for column in range(rules.columns):
            bare, founded, all_exposed = _dig(rules, table, column, bare, founded)
            solved &= all_exposed
        if solved or (bare == known_bare and founded == known_founded):
            return not solved
