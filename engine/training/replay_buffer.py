"""Turns played games into training examples, with TD(λ) targets."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.game.rules import DEAL, Rules, apply_move, move_at
from pauchok.engine.game.table import Table, new_table, unpack
from pauchok.engine.kernels.jit import Bytes, Floats, Longs, Shorts, Words, entry, kernel, routine
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.kernels.vectors import spread
from pauchok.engine.players.ends import end_deals, end_visit
from pauchok.engine.players.expert.inputs import list_fixed_inputs, list_inputs, stage_of
from pauchok.engine.players.expert.lookahead import chance_after, shuffle_unseen
from pauchok.engine.players.expert.network import (
    DEALING,
    ONWARD,
    SHOWING,
    Network,
    add_rows,
    level,
    output,
    second_layer,
    win_chance,
)
from pauchok.engine.players.expert.player import Expert
from pauchok.engine.players.planner import search, shows_a_card
from pauchok.engine.players.view import hide, is_all_known
from pauchok.engine.search.scores import Scores, score_table
from pauchok.engine.search.tree import recall

_MOST_ROWS = 384
RIVALS = 4
# Rivals lie side by side: `place` is an example's position among the `rivals` of its group.
_LABEL = np.dtype(
    [(name, "i4") for name in ("count", "kind", "place", "rivals", "deals", "hidden")]
    + [("base", "f4"), ("target", "f4")]
)


class ReplayBuffer(NamedTuple):
    """A ring of the newest examples."""

    rows: Shorts
    labels: NDArray[Any]
    written: Longs
    table: Table
    shown: Table
    stream: Words


def new_replay_buffer(capacity: int, seed: int) -> ReplayBuffer:
    rows, labels = np.zeros((capacity, _MOST_ROWS), np.int16), np.zeros(capacity, _LABEL)
    stream = np.array([seed], np.uint64)
    return ReplayBuffer(rows, labels, np.zeros(1, np.int64), new_table(), new_table(), stream)


@routine
def _note(buffer: ReplayBuffer, network: Network, scores: Scores, rules: Rules, kind: int) -> None:
    """Add the position on `buffer.shown` as an example, without its target."""
    inputs, slot = network.inputs, buffer.written[0] % len(buffer.labels)
    fixed = list_fixed_inputs(inputs, rules, buffer.shown)
    count = min(list_inputs(inputs, rules, buffer.shown, fixed), _MOST_ROWS)
    for index in range(count):
        buffer.rows[slot, index] = inputs.rows[index]
    label = buffer.labels[slot]
    label["count"], label["kind"], label["place"], label["rivals"] = count, kind, 0, 1
    label["deals"], label["hidden"] = stage_of(inputs, rules, buffer.shown)
    label["base"] = score_table(scores, rules, buffer.shown) / network.points_per_logit
    buffer.written[0] += 1


@kernel
def _note_game(
    buffer: ReplayBuffer, network: Network, scores: Scores, rules: Rules, moves: Shorts, count: int
) -> None:
    """Every end of a line is an example, and so are some of the positions on the way."""
    for index in range(count):
        if is_all_known(rules, buffer.table):
            return
        move = move_at(moves, index)
        hide(rules, buffer.table, buffer.shown)
        if draw_below(buffer.stream, 4) == 0:
            _note(buffer, network, scores, rules, ONWARD)
        if move == DEAL:
            _note(buffer, network, scores, rules, DEALING)
        elif apply_move(rules, buffer.shown, move):
            _note(buffer, network, scores, rules, SHOWING)
        apply_move(rules, buffer.table, move)


@kernel
def estimate(network: Network, buffer: ReplayBuffer, slot: int) -> float:
    label = buffer.labels[slot]
    sums = add_rows(network.weights, buffer.rows[slot], label["count"], spread(0.0))
    base = label["base"] + level(network, label["deals"], label["hidden"])
    return win_chance(base + output(network, second_layer(network, sums), label["kind"]))


@kernel
def _set_targets(
    buffer: ReplayBuffer, network: Network, first: int, result: float, trust: float
) -> None:
    """Work back from the result, mixing in the network's own opinion of each later end."""
    for written in range(buffer.written[0] - 1, first - 1, -1):
        slot = written % len(buffer.labels)
        label = buffer.labels[slot]
        label["target"] = result
        if label["kind"] != ONWARD:
            result += trust * (estimate(network, buffer, slot) - result)


@entry
def study_games(
    buffer: ReplayBuffer,
    network: Network,
    scores: Scores,
    rules: Rules,
    games: tuple[Bytes, Shorts, Shorts, Floats],
    trust: float,
) -> None:
    """`games` holds openings, moves, move counts and results; `trust` is 1 − λ."""
    openings, moves, counts, results = games
    for game in range(len(openings)):
        first = buffer.written[0]
        unpack(openings[game], 0, buffer.table)
        _note_game(buffer, network, scores, rules, moves[game], counts[game])
        _set_targets(buffer, network, first, results[game], trust)


@kernel
def _note_rivals(buffer: ReplayBuffer, expert: Expert, rules: Rules, ends: int) -> None:
    """The best end and a few others, each with its chance after the same imagined cards."""
    planner, stream, rivals = expert.planner, buffer.stream, min(ends, RIVALS)
    unseen = shuffle_unseen(expert.scout, rules, buffer.shown, stream)
    for place in range(rivals):
        spread_over = (ends - 1) // (rivals - 1)
        rank = (place - 1) * spread_over + 1 + draw_below(stream, spread_over) if place else 0
        recall(planner.tree, rules, end_visit(planner.ends, rank), buffer.shown)
        label = buffer.labels[buffer.written[0] % len(buffer.labels)]
        kind = DEALING if end_deals(planner.ends, rank) else SHOWING
        _note(buffer, planner.judge, planner.scores, rules, kind)
        label["place"], label["rivals"] = place, rivals
        label["target"] = chance_after(expert.scout, rules, planner, rank, unseen, 0, stream)


@entry
def study_choices(
    buffer: ReplayBuffer, expert: Expert, rules: Rules, games: tuple[Bytes, Shorts, Shorts, Floats]
) -> None:
    """Go through games again, and compare the ends that each decision had to choose from."""
    openings, moves, counts, _ = games
    for game in range(len(openings)):
        unpack(openings[game], 0, buffer.table)
        deciding = True
        for index in range(counts[game]):
            if deciding and not is_all_known(rules, buffer.table):
                hide(rules, buffer.table, buffer.shown)
                search(expert.planner, rules, buffer.shown, buffer.stream)
                ends = 0
                while shows_a_card(expert.planner, ends):
                    ends += 1
                if ends > 1:
                    _note_rivals(buffer, expert, rules, ends)
            move = move_at(moves[game], index)
            deciding = apply_move(rules, buffer.table, move) > 0 or move == DEAL
