"""The moves that cannot be taken back, less those that some win can do without.

`docs/solver.md` has the proofs.
"""

from pauchok.engine.game.rules import Rules
from pauchok.engine.kernels.jit import kernel
from pauchok.engine.solver.klondike.state import (
    State,
    bare,
    face_up,
    has_open_stock,
    next_up,
    ready_to_go_up,
    with_a_place,
    with_up,
    worth_returning,
)
from pauchok.engine.solver.klondike.twins import (
    parents,
    twins,
    unbroken,
    whole_suits,
    with_twins,
)


@kernel
def reversible_ups(rules: Rules, state: State) -> int:
    """The cards that could go up and come straight back."""
    return (ready_to_go_up(state) & ~state.heads) * rules.cards_return


@kernel
def _needed_up(state: State) -> int:
    """An open stock's cards that lead, in their suit, to a card that is face up in a column."""
    reached = unbroken(state.up | state.stock.cards)
    return whole_suits(reached << 1 & ~reached & face_up(state))


@kernel
def _needed_as_places(rules: Rules, state: State) -> int:
    """An open stock's cards on which a card waits to land, perhaps by way of others.

    It may be a head, a card that returns, or the pile on a twin that is due to go up.
    """
    missing = ~bare(state)
    needed = (with_twins(parents(state.heads)) | twins(next_up(state) & face_up(state))) & missing
    needed |= with_twins(parents(worth_returning(rules, state)))
    known = 0
    while needed != known:
        known = needed
        needed |= with_twins(parents(needed & state.stock.cards)) & missing
    return needed


@kernel
def lasting_moves(rules: Rules, state: State, from_stock: int) -> tuple[int, int]:
    """The cards to try on the foundations, and those to try on the columns."""
    ups, landings = next_up(state) & from_stock, with_a_place(rules, state)
    if has_open_stock(rules):
        ups &= _needed_up(state)
        from_stock &= _needed_as_places(rules, state)
    reversible = reversible_ups(rules, state)
    ups |= ready_to_go_up(state) & ~reversible
    landings &= state.heads | from_stock
    if rules.cards_return:
        landings &= ~ups  # it can go up and come back
    while reversible:
        # A move that is still legal with this card up is tried from there.
        raised = with_up(state, state.up | reversible & -reversible)
        landings &= ~with_a_place(rules, raised)
        ups &= state.heads & ~bare(raised)
        reversible &= reversible - 1
    return ups, landings
