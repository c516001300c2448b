"""Whether a review means something, and how long it takes."""

import functools
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import pauchok
from benchmarks.measuring import MAIN_FAMILIES, chosen, command, show, timed
from pauchok.engine.analysis.chances import Effort, Judge
from pauchok.engine.analysis.losses import losses_in
from pauchok.engine.analysis.luck import later_results
from pauchok.engine.analysis.seen import watch
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.notation import Move, encode_move
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.single_games import play_position
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.statistics.intervals import Z, wilson
from pauchok.engine.studies.hint.advice import Adviser
from pauchok.engine.studies.review.tasks import Review

EXPERT_DEALS = 300
RANKED_DEALS = 60
LADDER = ("random", "greedy", "planner", "expert")
BLUNDERS = 30
LOGGED_GAMES = 60
OTHER_NETWORKS = (
    *("easthaven", "scorpion", "wasp", "yukon", "klondike", "klondike-by-threes"),
    *("vegas-klondike", "casino-klondike", "whitehead", "westcliff"),
)
TWO_SUITS = FAMILIES["spiderette-2"]


@functools.cache
def reviewed(game, player, deals):
    """Without hindsight."""
    with Runner() as runner:
        task = Review(Play(game, parse_player(player), 0))
        return runner.frame([Request(task, deal_range(1, deals))])


def _forecasts(rows):
    """The chance at the start and after each new card, beside the result less the later luck."""
    for number, row in enumerate(rows.itertuples()):
        chances = [row.start, *row.chances]
        for made, result in later_results(row.won, row.lucks):
            yield number, chances[made], result - chances[made]


def _show_calibration(title, games):
    forecasts = pd.DataFrame(_forecasts(games), columns=["game", "chance", "gap"])
    gaps, texts = [], []
    for _, band in forecasts.groupby(np.minimum(forecasts["chance"] * 5, 4).astype(int)):
        gaps.append(band["gap"].mean())
        by_game = (band["gap"] - gaps[-1]).groupby(band["game"]).sum()
        half = Z * np.sqrt((by_game**2).sum()) / len(band)
        texts.append(f"{100 * gaps[-1]:+.1f} ± {100 * half:.1f}")
    show(title, ", ".join(texts), "within 3 points", max(map(abs, gaps)) <= 0.03)


def calibration(settings):
    """the expert's results minus its chances, in five bands of chance, on deals 1–300"""
    for game, deals in chosen(settings, dict.fromkeys(MAIN_FAMILIES, EXPERT_DEALS)):
        _show_calibration(game.title, reviewed(game, "expert", deals))


def calibration_elsewhere(settings):
    """the same in the other one-deck games that have a network, on deals 1–100"""
    for game, deals in chosen(settings, dict.fromkeys(OTHER_NETWORKS, 100)):
        _show_calibration(game.title, reviewed(game, "expert", deals))


def ranking(settings):
    """how often twenty of deals 1–60 put random, greedy, planner and expert in order"""
    rng = np.random.default_rng(0)
    draws = np.array([rng.choice(RANKED_DEALS, 20, replace=False) for _ in range(2000)])
    for game, target in chosen(settings, dict.fromkeys(MAIN_FAMILIES, 0.95)):
        games = [reviewed(game, player, RANKED_DEALS) for player in LADDER]
        errors = np.array([own["error"] + own["left"] for own in games])
        stakes = np.array([own["at_stake"] for own in games])
        for name, wholes in (("error rate", stakes), ("points lost", np.ones_like(stakes))):
            drawn = errors[:, draws].sum(axis=2) / wholes[:, draws].sum(axis=2)
            in_order = np.diff(drawn, axis=0) < 0
            means = ", ".join(f"{x:.1f}" for x in 100 * errors.sum(axis=1) / wholes.sum(axis=1))
            right = in_order.all(axis=0).mean()
            figure = (
                f"{means}; in order {right:.0%}, without random {in_order[1:].all(0).mean():.0%}"
            )
            show(f"{game.title}, {name}", figure, f"{target:.0%}", right >= target)


def _costs_much(position, played, other, seed):
    """By rollouts, which do not use the judge: a first few, and then a check on fresh layouts."""
    for stream, layouts in enumerate((16, 150)):
        wins = Adviser.of(position, 2 * seed + stream).rollouts(layouts, map, [played, other])
        if wins[played].mean() - wins[other].mean() < 0.15:
            return False
    return True


def _with_a_blunder(number, moves, rng):
    """The expert's game up to a random move that costs much, and the expert's play after it."""
    for made in rng.permutation(len(moves))[:6].tolist():
        position = numbered_position(TWO_SUITS, number)
        for move in moves[:made]:
            position.push(move)
        others = [move for move in position.legal_moves() if move != moves[made]]
        if others and _costs_much(
            position, moves[made], other := others[rng.integers(len(others))], number
        ):
            position.push(other)
            rest = play_position(parse_player("expert"), position, 0).moves
            return made, [*moves[:made], other, *rest]
    return None


def blunders(settings):
    """a random move that rollouts put 15 points behind, planted in two-suit games of the expert"""
    rng, judge, found = np.random.default_rng(0), Judge(TWO_SUITS, Effort(), new_stop_flag()), []
    for row in reviewed(TWO_SUITS, "expert", EXPERT_DEALS).itertuples():
        if planted := _with_a_blunder(row.deal, list(map(Move.parse, row.moves)), rng):
            place, moves = planted
            opening = table_of(numbered_position(TWO_SUITS, row.deal))
            losses = losses_in(
                judge, watch(TWO_SUITS, opening, list(map(encode_move, moves)))
            ).losses
            found.append(np.argmax(losses) == place and losses[place] > 0)
        if len(found) == BLUNDERS:
            break
    share = wilson(sum(found), len(found))
    figure = f"{sum(found)} of {len(found)} ({share.low:.0%} to {share.high:.0%})"
    show("named as the dearest move", figure, "nine in ten", share.value >= 0.9)


def speed(settings):
    """a log of two-suit games, with hindsight and the three bots beside it, stored"""
    player = parse_player("planner:budget=30:noise=0.3")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        with log.open("w") as file:
            for deal in range(1, LOGGED_GAMES + 1):
                moves = play_position(player, numbered_position(TWO_SUITS, deal), 0, deal).moves
                game = {"player": "weak", "deal": deal, "moves": list(map(str, moves))}
                print(json.dumps(game), file=file)
        pauchok.review(1, games=log, budget=1000, out=Path(folder, "warm-up"))
        games, _, cpu = timed(pauchok.review, games=log, out=Path(folder, "out"))
    minutes = 1000 * cpu / len(games) / 2 / 60
    figure = f"{cpu / len(games):.2f} processor seconds a game: {minutes:.1f} minutes"
    show(f"1,000 games on two cores, from {len(games)}", figure, "10 minutes", minutes <= 10)
    lost = games[~games["won"]]
    show("lost games with the losing move proved", f"{lost['lost_at'].count()} of {len(lost)}")


def _site_log(rng, games, people):
    """People of unequal skill, a few of whom play most games."""
    shares, skills = 1 / np.arange(1, people + 1), rng.beta(3, 5, people)
    players = rng.choice(people, games, p=shares / shares.sum())
    return pd.DataFrame(
        {
            "player": [f"user{player}" for player in players],
            "deal": rng.integers(1, 10**9, games),
            "won": (rng.random(games) < skills[players]).astype(int),
        }
    )


def large_logs(settings):
    """logs of results alone, with 20,000 people and nearly a deal a game"""
    with tempfile.TemporaryDirectory() as folder:
        table, lines = Path(folder, "log.csv"), Path(folder, "log.jsonl")
        for games in (100_000, 1_000_000):
            log = _site_log(np.random.default_rng(0), games, 20_000)
            log.to_csv(table, index=False)
            log.to_json(lines, orient="records", lines=True)
            for file, flags in ((table, ""), (lines, ""), (table, "--by deal --format json")):
                seconds, memory = command(f"review --games {file} {flags}")
                figure, met = f"{seconds:.1f} s, {memory:.0f} MB", seconds < 30 and memory < 1000
                show(f"{games:,} rows of {file.name} {flags}", figure, "30 s and 1 GB", met)
