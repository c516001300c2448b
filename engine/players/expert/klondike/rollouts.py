"""Playing on through imagined cards. Each is decided only as it turns up, so no plan can use it."""

from pauchok.engine.game.rules import Rules
from pauchok.engine.kernels.jit import Bytes, Words, at, kernel, routine
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.kernels.vectors import bit_count, lowest_bit
from pauchok.engine.players.expert.klondike.planning import (
    SetPlanner,
    before_end,
    covering_heads,
    plan,
)
from pauchok.engine.players.expert.network import win_chance
from pauchok.engine.solver.klondike.search import finds_win
from pauchok.engine.solver.klondike.state import Layout, State, play


@kernel
def is_deduced(state: State) -> bool:
    """The last face-down card is the only one that is nowhere else."""
    return bit_count(state.face_down) <= 1


@kernel
def shuffle_face_down(state: State, unseen: Bytes, stream: Words) -> int:
    """List the face-down cards in a random order, and return their count."""
    cards, count = state.face_down, 0
    while cards:
        place = draw_below(stream, count + 1)
        unseen[at(count)] = unseen[at(place)]
        unseen[at(place)] = lowest_bit(cards)
        cards &= cards - 1
        count += 1
    return count


@kernel
def _put_under(layout: Layout, head: int, card: int) -> None:
    layout.under[at(head)], layout.under[at(card)] = 1 << card, 0
    layout.depth[at(card)] = layout.depth[at(head)] - 1


@routine
def turn_up(planner: SetPlanner, rules: Rules, rank: int, card: int) -> State:
    """The state after one of the planner's ends, if this is the card that it shows."""
    layout, (state, head, goes_up) = planner.layout, before_end(planner, rank)
    _put_under(layout, head, card)
    state = play(layout, rules, state, head, goes_up)
    if state.face_down and is_deduced(state):
        _put_under(
            layout, lowest_bit(covering_heads(layout, state.heads)), lowest_bit(state.face_down)
        )
    return state


@kernel
def wins_endgame(planner: SetPlanner, rules: Rules, state: State) -> bool:
    return finds_win(planner.dive, rules, state, planner.endgame_budget)


@routine
def chance_from(
    planner: SetPlanner, rules: Rules, state: State, unseen: Bytes, shown: int, turns: int
) -> float:
    """After so many plans, if cards turn up in the order of `unseen`, from the one just shown."""
    count = bit_count(state.face_down) + 1
    while not is_deduced(state):
        if not plan(planner, rules, state):
            return 0.0
        turns -= 1
        if turns == 0:
            return win_chance(planner.ends[0]["logit"])
        shown = (shown + 1) % count
        state = turn_up(planner, rules, 0, int(unseen[at(shown)]))
    return 1.0 if wins_endgame(planner, rules, state) else 0.0
