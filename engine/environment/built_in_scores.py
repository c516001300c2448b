"""Games of a built-in player, with its scores of the alternatives where it has any."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.environment.traces import Scored, ScoreLog, Traces, in_lockstep
from pauchok.engine.game.arrays import numbering
from pauchok.engine.game.listing import table_moves
from pauchok.engine.game.moves import FOUNDATION, move_at, new_moves, source_of
from pauchok.engine.game.position import packed
from pauchok.engine.game.rules import Rules
from pauchok.engine.game.table import empty_count, new_table
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hide
from pauchok.engine.kernels.jit import Bytes, Longs, Shorts, Words, at, entry
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.ends import NO_END, end_value, new_ends
from pauchok.engine.players.expert.network import NO_NETWORK, win_chance
from pauchok.engine.players.expert.player import Expert, write_plain_end
from pauchok.engine.players.games import new_move_log
from pauchok.engine.players.greedy import Greedy, move_priority
from pauchok.engine.players.planner import WIN, Planner, shows_a_card, write_end
from pauchok.engine.players.referee import (
    MOVE_LIMIT,
    RESULT,
    Ending,
    Results,
    new_workspace,
    play_games,
)
from pauchok.engine.search.outlook import note_unseen
from pauchok.engine.search.own_features import (
    FeatureFailed,
    own_move_score,
    own_score,
    own_score_after,
    prepare_features,
)
from pauchok.engine.search.scores import UNIT, move_gain

Values = NDArray[np.float64]  # a row for each position, and in it a cell for each action

PLANNER_LINES = 256  # the best that are kept, where play needs only one


@entry
def _score_moves(
    state: Greedy,
    rules: Rules,
    actions: Shorts,
    tables: Bytes,
    rows: Longs,
    view: Bytes,
    values: Values,
) -> None:
    for place in range(len(rows)):
        hide(rules, tables[rows[place]], view)
        prepare_features(state.own, rules, view)
        note_unseen(state.unseen, rules, view)
        empties, own_now = empty_count(view, rules.columns), own_score(state.own, rules, view)
        for index in range(table_moves(rules, view, state.moves)):
            move = move_at(state.moves, index)
            if source_of(move) == FOUNDATION:  # it never considers these
                continue
            gain = move_gain(state.scores, rules, view, empties, move)
            gain += own_score_after(state.own, rules, view, move) - own_now
            gain += own_move_score(state.own, rules, view, move)
            values[place, at(actions[move])] = move_priority(state, rules, view, move, gain)


def _greedy_scores(state: Greedy, game: Game, openings: Bytes, moves: list[Shorts]) -> list[Scored]:
    log, (codes, actions) = ScoreLog(len(openings)), numbering(game.rules)
    for step, batch, rows, _ in in_lockstep(game, openings, moves):
        values = np.full((len(rows), len(codes)), np.nan)
        _score_moves(state, game.rules, actions, batch.tables, rows, new_table(), values)
        log.add_scores(rows, step, values / UNIT)
    return log.by_game()


@entry
def _score_lines(
    planner: Planner,
    compound: bool,
    rules: Rules,
    actions: Shorts,
    played: Shorts,
    line: Shorts,
    values: Values,
) -> None:
    """Along the line that was played, a move is worth the best line that goes on with it."""
    for rank in range(len(planner.ends) - 1, -1, -1):
        value = end_value(planner.ends, rank)
        if value != WIN and not shows_a_card(planner, rank):
            continue
        length = (
            write_plain_end(planner, rules, rank, line)
            if compound
            else write_end(planner, rank, line)
        )
        for step in range(min(len(played), length)):
            values[step, at(actions[move_at(line, step)])] = np.inf if value == WIN else value
            if line[step] != played[step]:
                break


def _as_scores(planner: Planner, values: Values) -> Values:
    """Chances of a win where there is a network, and else the weights' own units."""
    points_per_logit = getattr(planner.evaluator, "points_per_logit", NO_NETWORK)
    if points_per_logit == NO_NETWORK:
        return values / UNIT
    scored = ~np.isnan(values)
    values[scored] = [win_chance(value / points_per_logit) for value in values[scored].tolist()]
    return values


def _play_by_lines(
    state: Planner | Expert, game: Game, opening: Bytes, seed: Words, result: Results, stop: Bytes
) -> tuple[Shorts, Scored]:
    """One game, paused after each line to read what the search found."""
    planner = state if isinstance(state, Planner) else state.planner
    rules, workspace = game.rules, new_workspace()._replace(pauses=True)
    moves, line, log = new_move_log(1), new_moves(MOVE_LIMIT), ScoreLog(1)
    codes, actions = numbering(rules)
    while result["ending"][0] == Ending.UNFINISHED and not stop[0]:
        first = result["move_count"][0]
        planner.ends["value"] = NO_END  # the expert's endgames come from the solver, without ends
        play_games(state, rules, opening, seed, workspace, result, moves, stop)
        steps = np.arange(first, result["move_count"][0])
        values = np.full((len(steps), len(codes)), np.nan)
        _score_lines(
            planner, isinstance(state, Expert), rules, actions, moves[0, steps], line, values
        )
        log.add_scores(0, steps, _as_scores(planner, values))
        opening, seed = packed(workspace.table), workspace.stream.copy()
    return moves[0, : result["move_count"][0]].copy(), log.by_game()[0]


def built_in_traces(
    player: CompiledPlayer,
    game: Game,
    openings: Bytes,
    seeds: Words,
    names: Callable[[int], str],
    stop: Bytes,
) -> Traces:
    state = player.new_state(game, stop) if player.mode == HONEST else None
    if isinstance(state, Planner):
        state = state._replace(ends=new_ends(PLANNER_LINES))
    if isinstance(state, Planner | Expert):
        results = np.zeros(len(openings), RESULT)
        alone = [slice(index, index + 1) for index in range(len(openings))]
        try:
            games = [
                _play_by_lines(state, game, openings[one], seeds[one], results[one], stop)
                for one in alone
            ]
        except FeatureFailed:
            player.play(game, openings, seeds, names, stop)  # fails too, and says why
            raise
        return Traces(results, [moves for moves, _ in games], [scores for _, scores in games])
    log = new_move_log(len(openings))
    results = player.play(game, openings, seeds, names, stop, log)
    moves = [row[:count].copy() for row, count in zip(log, results["move_count"], strict=True)]
    if isinstance(state, Greedy):
        return Traces(results, moves, _greedy_scores(state, game, openings, moves))
    return Traces(results, moves, ScoreLog(len(openings)).by_game())
