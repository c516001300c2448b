"""Stand-ins for people, made of other players than `casual`, and logs of their games."""

from typing import Any, NamedTuple

import numpy as np

from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.listing import legal_moves
from pauchok.engine.game.moves import move_at, new_moves
from pauchok.engine.game.notation import decode_move
from pauchok.engine.game.rules import apply_move
from pauchok.engine.game.table import copy_table, new_table
from pauchok.engine.kernels.jit import implements
from pauchok.engine.kernels.streams import draw_below
from pauchok.engine.players.games import new_move_log, new_stop_flag, play_openings, stream_seeds
from pauchok.engine.players.referee import RESIGN, Ending, choose_line
from pauchok.engine.plugins.specs import parse_player


class Lapsing(NamedTuple):
    """Another player, who now and then makes any legal move."""

    player: Any
    percent: int
    table: np.ndarray
    legal: np.ndarray


@implements(choose_line, Lapsing)
def _play_until_a_lapse(state, rules, view, stream, line):
    copy_table(view, state.table, rules.columns)
    length = choose_line(state.player, rules, state.table, stream, line)
    for index in range(length):
        if move_at(line, index) == RESIGN:
            break
        if draw_below(stream, 100) < state.percent:
            line[index] = state.legal[draw_below(stream, legal_moves(rules, view, state.legal))]
            return index + 1
        apply_move(rules, view, move_at(line, index))
    return length


class Person(NamedTuple):
    player: str
    lapses: int = 0  # in a hundred moves

    def play(self, game, deals, stream, moves=None):
        state = parse_player(self.player).new_state(game, new_stop_flag())
        if self.lapses:
            state = Lapsing(state, self.lapses, new_table(), new_moves())
        seeds = stream_seeds(1, deals.identities(), stream)
        return play_openings(state, game, deals.openings(game), seeds, moves=moves)


TIPS_WITH_LAPSES = [Person(f"tips:count={n}", lapses) for n in (2, 3, 5) for lapses in (3, 8)]
NOISY_PLANNER = [Person("planner:budget=30:noise=0.5")]
MIXED_CROWD = [
    Person("tips:advice=folk", 3),
    Person("tips:count=2", 8),
    Person("tips:count=10", 3),
    Person("greedy:noise=0.5"),
    Person("planner:budget=15:noise=1"),
    Person("planner:budget=200:noise=0.3"),
]
CROWDS = {
    "tips with lapses": TIPS_WITH_LAPSES,
    "a noisy planner": NOISY_PLANNER,
    "a mixed crowd": MIXED_CROWD,
}


def chances(crowd, game, deals, plays):
    """Each deal's share of wins, with the crowd's members playing in turn."""
    results = [crowd[play % len(crowd)].play(game, deals, play) for play in range(plays)]
    return np.mean([each["ending"] == Ending.WON for each in results], axis=0)


def log_rows(crowd, game, numbers, with_moves=False, visit=0):
    """One game on each deal, by the crowd's members in turn. Each visit brings other people."""
    rows = []
    for place, person in enumerate(crowd):
        own = list(numbers[(place + visit) % len(crowd) :: len(crowd)])
        log = new_move_log(len(own) if with_moves else 1)
        results = person.play(game, OwnDeals.numbered(game, own), visit, log)
        for index, (deal, result) in enumerate(zip(own, results, strict=True)):
            row = {"player": f"person {visit}-{place}-{index % 20}", "deal": int(deal)}
            row["won"] = bool(result["ending"] == Ending.WON)
            if with_moves:
                codes = log[index, : result["move_count"]].tolist()
                row["moves"] = [str(decode_move(code)) for code in codes]
            rows.append(row)
    return rows
