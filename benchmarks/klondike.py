"""Klondike beside the published records, and beside lonelybot."""

import os
import subprocess

import pandas as pd

import pauchok
from benchmarks.measuring import chosen, play, rate_text, show
from benchmarks.solving import solve
from pauchok.engine.game.position import describe, numbered_position
from pauchok.engine.game.variants import Game
from pauchok.engine.players.tips.shipped import COUNTS
from pauchok.engine.search.families import FAMILIES
from tests.solver.test_waste import check_against_brute_force

BY_ONE, BY_THREES = FAMILIES["klondike"], FAMILIES["klondike-by-threes"]
WINNABLE_DEALS = 10_000
# Blake and Gent's winnable share, and the share that we aim to settle.
WINNABLE = {
    BY_ONE: (0.90480, 0.99),
    BY_THREES: (0.81945, 0.995),
    Game.of("easthaven", 4).with_keys({"cards_return": True}): (0.82844, 0),
}
PRUNING_GAMES = {"waste": 300, "returns": 60, "klondike": 400}
PLAYER_DEALS = {
    **dict.fromkeys(("random", "greedy", "tips:advice=folk"), 20_000),
    **{f"tips:count={count}": 20_000 for count in COUNTS},
    **dict.fromkeys(("casual", "planner"), 2000),
}
# The best published list of rules, and ensemble UCT.
RECORDS = {
    (BY_ONE, "tips:count=10"): 0.535,
    (BY_THREES, "tips:count=10"): 0.178,
    (BY_THREES, "planner"): 0.3697,
}
PEER_SOLVING_DEALS = {"klondike": 1000, "klondike-by-threes": 2000}
PEER_PLAYING_DEALS = 500
TURNS = 5


def _solve(game, deals, **options):
    count, rules = len(deals), game.rules_label
    return solve(game.unchanged, game.suits, count, rules, first_deal=deals[0], **options)


def winnable(settings):
    """the default budget on deals 1–10,000, beside Blake and Gent's shares"""
    for game, (published, to_settle) in WINNABLE.items():
        if game.variant.name not in (settings.games or [game.variant.name]):
            continue
        verdicts, _, cpu = _solve(game, range(1, WINNABLE_DEALS + 1))
        row = pauchok.summary(verdicts).iloc[0]
        figure = (
            f"{row.winnable} winnable, {row.unwinnable} unwinnable, {row.unknown} unknown "
            f"({row.ci_low:.2%} to {row.ci_high:.2%}); {cpu / row.deals:.4f} s a deal"
        )
        met = row.ci_low <= published <= row.ci_high and 1 - row.unknown / row.deals >= to_settle
        show(game.title, figure, f"holds {published:.3%}, {to_settle:.1%} settled", met)


def pruning(settings):
    """verdicts beside those of a search with no pruning, on small positions of random games"""
    for family, games in PRUNING_GAMES.items():
        checked = check_against_brute_force(family, games, seed=1)  # raises if any differs
        agreed = f"{checked[True]:,} wins and {checked[False]:,} losses agree"
        show(family, f"{agreed}; {checked[None]} left unknown")


def players(settings):
    """every player but the expert, in the games with a waste"""
    names = [name for name, game in FAMILIES.items() if game.variant.has_waste]
    for game, _ in chosen(settings, dict.fromkeys(names)):
        print(f"  {game.title}")
        for player, deals in PLAYER_DEALS.items():
            games, _, cpu = play(game, player, deals)
            record = RECORDS.get((game, player))
            met = record and games["won"].mean() > record
            figure = f"{rate_text(games)}, {cpu / deals:.2g} s a game"
            show(f"  {player}", figure, record and f"{record:.2%}", met)


def _ask_lonelybot(settings, task, game, deals):
    """Its answers, and the processor seconds that they took. `docs/results.md` has the protocol."""
    if not settings.lonelybot:
        raise SystemExit("Give --lonelybot PATH.")
    lines = []
    for deal in deals:
        layout = describe(numbered_position(game, deal))
        cards = [card for pile in (*layout["columns"], layout["stock"]) for card in pile]
        lines.append(f"{task} {game.rules.draw} {' '.join(cards)}\n")
    before = os.times()
    reply = subprocess.run(
        [settings.lonelybot], input="".join(lines), capture_output=True, text=True, check=True
    )
    after = os.times()
    seconds = after.children_user + after.children_system
    return reply.stdout.split(), seconds - before.children_user - before.children_system


def _in_turns(settings, task, game, count, our_turn):
    """Our rows with its answers in a column `theirs`, then our seconds and its."""
    frames, ours, theirs = [], 0.0, 0.0
    for turn in range(TURNS):
        deals = range(turn * count // TURNS + 1, (turn + 1) * count // TURNS + 1)
        rows, _, cpu = our_turn(game, deals, jobs=1)
        answers, seconds = _ask_lonelybot(settings, task, game, deals)
        frames.append(rows.assign(theirs=answers))
        ours, theirs = ours + cpu, theirs + seconds
    return pd.concat(frames, ignore_index=True), ours, theirs


def _show_times(ours, theirs, most):
    figure = f"{ours:.1f} s against its {theirs:.1f} s, {ours / theirs:.2g} of the time"
    show("  time", figure, most, ours <= most * theirs)


def solving_beside_lonelybot(settings):
    """both solvers on the same deals, in turns on one core"""
    for game, count in chosen(settings, PEER_SOLVING_DEALS):
        rows, ours, theirs = _in_turns(settings, "solve", game, count, _solve)
        unknown = rows[["verdict", "theirs"]].astype(str) == "unknown"
        show(game.title, "{} deals; we leave {} unknown, and it {}".format(count, *unknown.sum()))
        clashes = rows["deal"][(rows["verdict"] != rows["theirs"]) & ~unknown.any(axis=1)].tolist()
        show("  contradictions", clashes or "none", "none", not clashes)
        _show_times(ours, theirs, 3)


def _play_expert(game, deals, **options):
    return play(game, "expert", len(deals), first_deal=deals[0], **options)


def playing_beside_lonelybot(settings):
    """`expert` and its honest player on the same deals, turning three, in turns on one core"""
    rows, ours, theirs = _in_turns(settings, "play", BY_THREES, PEER_PLAYING_DEALS, _play_expert)
    its_games = rows.assign(player="lonelybot", won=rows["theirs"] == "won")
    show("expert", rate_text(rows))
    show("lonelybot", rate_text(its_games))
    for winner, won, lost in (("expert", rows, its_games), ("lonelybot", its_games, rows)):
        show(f"  won by {winner} alone", rows["deal"][won["won"] & ~lost["won"]].tolist())
    _show_times(ours, theirs, 1)
