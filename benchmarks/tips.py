"""The shipped lists of tips: their strength, their speed, and the time that a search takes."""

import tempfile
from pathlib import Path

from benchmarks.measuring import MAIN_FAMILIES, chosen, command, play, rate_text, show
from pauchok.engine.players.tips.shipped import COUNTS

DEALS = 50_000
PLANNER_DEALS = 1000
LEAST_WITH_FIVE = dict.fromkeys(MAIN_FAMILIES, 0) | {"spiderette-1": 0.62, "spiderette-2": 0.14}


def _length(games):
    return games["move_count"][games["won"]].mean()


def strength(settings):
    """Win rates and the length of a won game, beside greedy's and the planner's."""
    for game, least in chosen(settings, LEAST_WITH_FIVE):
        print(game.title)
        greedy = play(game, "greedy", DEALS).value
        planner = play(game, "planner", PLANNER_DEALS).value
        show("greedy", rate_text(greedy))
        show("planner", f"{rate_text(planner)}, in {_length(planner):.0f} moves")
        targets = {5: max(least, greedy["won"].mean()), 10: planner["won"].mean() * 2 / 3}
        for count in COUNTS:
            games, target = play(game, f"tips:count={count}", DEALS).value, targets.get(count, 0)
            met = games["won"].mean() > target and _length(games) <= 1.5 * _length(planner)
            figure = f"{rate_text(games)}, in {_length(games):.0f} moves"
            show(f"at most {count}", figure, target and f"{target:.1%}", met)
        folk = play(game, "tips:advice=folk", DEALS).value
        show("folk", f"{rate_text(folk)}, in {_length(folk):.0f} moves")


def speed(settings):
    """Moves a processor second of five tips, as a share of greedy's, in turns on one core."""
    for game, target in chosen(settings, dict.fromkeys(MAIN_FAMILIES, 0.5)):
        moves, seconds = {"tips": 0, "greedy": 0}, {"tips": 0, "greedy": 0}
        for player in [*moves] * 3:
            run = play(game, player, 10_000, jobs=1)
            moves[player] += run.value["move_count"].sum()
            seconds[player] += run.cpu_seconds
        share = moves["tips"] / seconds["tips"] / (moves["greedy"] / seconds["greedy"])
        show(game.title, f"{share:.2f}", target, share >= target)


def search(settings):
    """The default search for five tips in a game with no list of its own, by the clock."""
    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = command(
            f"tips --count 5 --variant easthaven --out {Path(folder, 'five.toml')}"
        )
    show("Easthaven", f"{seconds:.0f} s", "120 s", seconds <= 120)
