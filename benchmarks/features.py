"""Users' features and the Python side, beside their targets."""

import os
import random
import runpy
import statistics
import tempfile
from itertools import pairwise
from pathlib import Path

import pauchok
from benchmarks.measuring import (
    CHECKOUT,
    MAIN_FAMILIES,
    chosen,
    command,
    play,
    rate_text,
    show,
    timed,
)
from pauchok.engine.plugins.classes.pool import close_hosts
from pauchok.engine.search.families import FAMILIES

TURNS = 5
IDEAS = '''
import pauchok

@pauchok.feature
def twin_tops(table):
    """Pairs of columns that end in the same rank."""
    twins = 0
    for left in range(table.columns):
        for right in range(left):
            if table.height(left) and table.height(right):
                twins += table.rank(left, -1) == table.rank(right, -1)
    return twins
'''
WEIGHTS = {"turn_up": 2, "in_suit": 1, "off_suit": 0.5, "twin_tops": -0.3}


def _score(columns, face_down):
    links = [pair for cards in columns for pair in pairwise(cards)]
    suited = [lower.suit == upper.suit for lower, upper in links if lower.rank == upper.rank + 1]
    tops = [cards[-1].rank for cards in columns if cards]
    counts = {
        "turn_up": -face_down,
        "in_suit": sum(suited),
        "off_suit": len(suited) - sum(suited),
        "twin_tops": sum(tops[:place].count(rank) for place, rank in enumerate(tops)),
    }
    return sum(WEIGHTS[name] * count for name, count in counts.items())


class WithPushAndPop(pauchok.Player):
    """The move that raises the score under WEIGHTS most. With none, it fills columns and deals."""

    filling = False

    def scorer(self, view, cards, hidden, rng):
        """A function from a move to the score after it, where a card that turns up is unknown."""
        position = view.sample(rng)

        def score_after(move):
            position.push(move)
            columns, left = position.face_up, position.face_down
            position.pop()
            if left[move.source] < hidden[move.source]:
                columns[move.source] = []
            return _score(columns, sum(left))

        return score_after

    def choose(self, view, moves, rng):
        cards, hidden = view.face_up, view.face_down
        score_after = self.scorer(view, cards, hidden, rng)
        moves = [move for move in moves if not move.is_deal]
        best = max(moves, key=score_after, default=None)
        if best and not self.filling and score_after(best) > _score(cards, sum(hidden)) + 1e-9:
            return best
        self.filling = view.stock_size > 0 and not all(cards)
        if not self.filling:
            return "deal" if view.stock_size else None
        sizes = [len(shown) + count for shown, count in zip(cards, hidden, strict=True)]
        fills = [
            move for move in moves if not cards[move.target] and move.cards < sizes[move.source]
        ]
        return max(fills, key=score_after, default=None)


class WithListsOfItsOwn(WithPushAndPop):
    """The same, written for speed: it makes each move on lists, and leaves whole runs out."""

    def scorer(self, view, cards, hidden, rng):
        def score_after(move):
            after = list(cards)
            after[move.target] = cards[move.target] + cards[move.source][-move.cards :]
            after[move.source] = cards[move.source][: -move.cards]
            turns = hidden[move.source] > 0 and not after[move.source]
            return _score(after, sum(hidden) - turns)

        return score_after


def _write_players(folder):
    (folder / "ideas.py").write_text(IDEAS)
    head = 'features = ["ideas.py"]\n[weights]\n'
    (folder / "planner.toml").write_text(f"inherit = true\n{head}twin_tops = -0.3")
    weights = "".join(f"{name} = {weight}\n" for name, weight in WEIGHTS.items())
    (folder / "greedy.toml").write_text(f'base = "greedy"\n{head}{weights}')


def _planner_speed(game, folder):
    seconds = {"planner": 0.0, folder / "planner.toml": 0.0}
    for turn in range(TURNS):
        for player in seconds:
            seconds[player] += play(
                game, player, 100, first_deal=1 + 100 * turn, jobs=1
            ).cpu_seconds
    plain, own = seconds.values()
    figure = f"{100 * TURNS / own:,.0f} games/s, {plain / own:.2f} of its speed without"
    show(f"{game.title}, planner with the feature", figure, "a third", plain / own >= 1 / 3)


def _children_seconds():
    close_hosts()
    times = os.times()
    return times.children_user + times.children_system


def _python_speed(player, deals):
    """Games a processor second of the player's own process, without its start-up."""
    seconds = []
    for count in (1, 1, deals + 1):
        before = _children_seconds()
        pauchok.run("spiderette", 2, player, deals=count, jobs=1)
        seconds.append(_children_seconds() - before)
    return deals / (seconds[2] - seconds[1])


def _greedy_speed(folder):
    deals = 50_000
    fast = deals / play(FAMILIES["spiderette-2"], folder / "greedy.toml", deals, jobs=1).cpu_seconds
    show("greedy with the feature", f"{fast:,.0f} games/s")
    for player in (WithPushAndPop, WithListsOfItsOwn):
        slow = _python_speed(player, 600)
        figure = f"{slow:,.0f} games/s, so {fast / slow:.0f}×"
        show(f"the class {player.__name__}", figure, "200×", fast / slow >= 200)


def _wait_after_an_edit(folder):
    waits, work = [], []
    for factor in range(2, 5):
        (folder / "ideas.py").write_text(IDEAS.replace("return twins", f"return {factor} * twins"))
        before = _children_seconds()
        waits.append(command(f"run --player {folder}/planner.toml --suits 2 --deals 1")[0])
        work.append(_children_seconds() - before)
    wait, seconds = statistics.median(waits), statistics.median(work)
    figure = f"{wait:.1f} s, with {seconds:.1f} s of processor time"
    show("a whole run of one deal after an edit", figure, "5 s", wait < 5)


def speed(settings):
    """a user's feature, on one core"""
    with tempfile.TemporaryDirectory() as name:
        _write_players(Path(name))
        for game, _ in chosen(settings, dict.fromkeys(MAIN_FAMILIES)):
            _planner_speed(game, Path(name))
        _greedy_speed(Path(name))
        _wait_after_an_edit(Path(name))


def _step_once(positions):
    for position in positions:
        position.push(position.legal_moves()[0])
        position.pop()


def stepping(settings):
    """legal_moves, push and pop from Python"""
    rng, positions = random.Random(0), [pauchok.Position.deal(deal) for deal in range(1, 101)]
    for position in positions:
        for _ in range(rng.randrange(40)):
            if moves := position.legal_moves():
                position.push(rng.choice(moves))
    positions = [position for position in positions if position.legal_moves()] * 100
    seconds = min(timed(_step_once, positions).cpu_seconds for _ in range(3 * TURNS))
    show("one of each", f"{seconds / len(positions) * 1e6:.2f} µs")


def folk_advice(settings):
    """what each example feature adds in two-suit Spiderette"""
    runpy.run_path(str(CHECKOUT / "examples" / "folk_advice.py"))
    for base, deals in (("greedy", 100_000), ("planner:budget=100", 20_000)):
        players = [f"{base}:untidy_columns=-0.2", f"{base}:landing_places=0.01", base]
        games = pauchok.run("spiderette", 2, players, deals=deals)
        show(base, rate_text(games[games["player"] == base]))
        for pair in pauchok.compare(games).query("second == @base").itertuples():
            gap, low, high = (100 * each for each in (pair.difference, pair.ci_low, pair.ci_high))
            show(pair.first, f"{gap:+.2f} points ({low:+.2f} to {high:+.2f})")
