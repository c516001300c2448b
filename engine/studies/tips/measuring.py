"""What a list wins, how often each tip decides, and what the list loses without it."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pauchok.engine.game.deals import Deals
from pauchok.engine.game.notation import Move, decode_move
from pauchok.engine.game.position import Position, View, game_of, packed, table_of, unpacked
from pauchok.engine.game.variants import Game
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.players.tips.player import NO_TIP, FollowedGame, follow_game
from pauchok.engine.plugins.specs import AnyPlayer
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.search.tip_lists import Tip, Tips
from pauchok.engine.statistics.intervals import Estimate, wilson
from pauchok.engine.statistics.paired import paired_difference
from pauchok.engine.studies.rates import won_length, won_moves

_MOST_FOLLOWED = 10_000  # games in which each move is traced to its tip
_EXAMPLES_TRIED = 30
_FAIR_CHOICE = 3  # legal moves, so that an example shows the tip choosing


class TipExample(NamedTuple):
    view: View
    move: Move


class MeasuredTip(NamedTuple):
    tip: Tip
    used: float  # the share of all moves that it chose
    worth: Estimate  # the win rate that the list loses without it
    example: TipExample | None


class MeasuredList(NamedTuple):
    game: Game
    player: CompiledPlayer
    deals: Deals
    win_rate: Estimate
    moves: float | None  # of a won game, if there was one
    tips: list[MeasuredTip]


def tips_of(player: AnyPlayer, game: Game) -> Tips:
    return player.tips_in(game) if isinstance(player, CompiledPlayer) else ()


def deciding_tips(player: AnyPlayer, start: Position) -> list[int | None]:
    """For each move of its game, the number of the tip that chose it. Other players give none."""
    game = game_of(start)
    if not isinstance(player, CompiledPlayer) or not player.tips_in(game):
        return []
    state = player.new_state(game, new_stop_flag())
    deciders = follow_game(state, game, packed(table_of(start))[0]).deciders.tolist()
    return [None if place == NO_TIP else place + 1 for place in deciders]


def with_each_left_out(player: CompiledPlayer, game: Game) -> list[CompiledPlayer]:
    tips = player.tips_in(game)
    return [
        dataclasses.replace(
            player.with_tips((*tips[:place], *tips[place + 1 :])),
            name=f"{player.name} without tip {place + 1}",
        )
        for place in range(len(tips))
    ]


def _example(
    game: Game, openings: Bytes, followed: Sequence[FollowedGame], place: int
) -> TipExample | None:
    """An early position, since those are the simplest, and one with a choice if there is any."""
    firsts = sorted(
        (int(np.argmax(each.deciders == place)), index)
        for index, each in enumerate(followed)
        if place in each.deciders
    )
    examples = []
    for step, index in firsts[:_EXAMPLES_TRIED]:
        position = Position(game, unpacked(openings[index]))
        *earlier, move = map(decode_move, followed[index].moves[: step + 1].tolist())
        for each in earlier:
            position.push(each)
        examples.append(TipExample(position.view(), move))
    return max(examples, key=lambda e: min(len(e.view.legal_moves()), _FAIR_CHOICE), default=None)


def _worth(whole: pa.Table, without: pa.Table) -> Estimate:
    won, still_won = whole["won"].to_numpy(), without["won"].to_numpy()
    return paired_difference(int(np.sum(won & ~still_won)), int(np.sum(still_won & ~won)), len(won))


def measured_from(
    player: CompiledPlayer, game: Game, deals: Deals, rows: Sequence[pa.Table]
) -> MeasuredList:
    """`rows` are the list's games of these deals, and then those of `with_each_left_out`."""
    whole, *without = rows
    state, openings = player.new_state(game, new_stop_flag()), deals[:_MOST_FOLLOWED].openings(game)
    followed = [follow_game(state, game, opening) for opening in openings]
    deciders = np.concatenate([each.deciders for each in followed])
    tips = [
        MeasuredTip(
            tip,
            float(np.sum(deciders == place) / max(len(deciders), 1)),
            _worth(whole, without[place]),
            _example(game, openings, followed, place),
        )
        for place, tip in enumerate(player.tips_in(game))
    ]
    wins = int(whole["won"].to_numpy().sum())
    moves = won_length(won_moves(whole), wins) if wins else None
    return MeasuredList(game, player, deals, wilson(wins, len(whole)), moves, tips)


def measure(runner: Runner, player: CompiledPlayer, game: Game, deals: Deals) -> MeasuredList:
    players = [player, *with_each_left_out(player, game)]
    requests = [Request(Play(game, each, 0), deals) for each in players]
    runner.caveats.watch(requests[:1])
    return measured_from(player, game, deals, runner.tables(requests, "measuring"))
