"""Speed and strength beside their targets. With no name, the quick ones run."""

import argparse

from benchmarks import (
    against,
    campaigns,
    designs,
    expert,
    features,
    fitting,
    klondike,
    learning,
    luck,
    people,
    reviewing,
    scale,
    shuffles,
    solving,
    speed,
    strength,
    tips,
    training,
    variants,
)
from tests.helpers import REFERENCE

BENCHMARKS = {
    "greedy": speed.greedy,
    "planner": strength.planner,
    "workers": speed.workers,
    "start-up": speed.start_up,
    "players-against": against.players,
    "expert-against": against.expert,
    "solver-against": against.solver,
    "waiting": against.waiting,
    "report": against.report,
    "scale": scale.many_games,
    "storing": scale.storing,
    "dask": scale.dask,
    "own-deals": scale.own_deals,
    "solver": solving.settled,
    "solver-memory": solving.memory,
    "short": solving.short,
    "solvitaire": solving.beside_solvitaire,
    "klondike-winnable": klondike.winnable,
    "pruning": klondike.pruning,
    "klondike-players": klondike.players,
    "lonelybot-solver": klondike.solving_beside_lonelybot,
    "lonelybot-player": klondike.playing_beside_lonelybot,
    "expert": expert.win_rates,
    "strength": expert.curves,
    "tune-expert": training.random_games,
    "every-game": strength.every_game,
    "demo": variants.beside_the_demo,
    "win-rates": variants.win_rates,
    "winnable": variants.winnable_shares,
    "grade": strength.grade,
    "tips": tips.strength,
    "tips-speed": tips.speed,
    "tips-search": tips.search,
    "campaign": campaigns.ramps,
    "grade-own-deals": campaigns.own_deals,
    "design": designs.search,
    "fitting": fitting.beside_tune,
    "allowing-more": fitting.allowing_more,
    "casual": people.skills,
    "imitate": people.win_rates,
    "people": people.prediction,
    "agreement": people.agreement,
    "shuffler": shuffles.audits,
    "luck": luck.variance,
    "luck-coverage": luck.coverage,
    "calibration": reviewing.calibration,
    "calibration-elsewhere": reviewing.calibration_elsewhere,
    "ranking": reviewing.ranking,
    "blunders": reviewing.blunders,
    "review-speed": reviewing.speed,
    "large-logs": reviewing.large_logs,
    "tune": strength.tune,
    "features": features.speed,
    "folk-advice": features.folk_advice,
    "stepping": features.stepping,
    "environment": learning.environment,
    "environment-threads": learning.threads,
    "batched": learning.batched,
    "record": learning.recording,
}
QUICK = list(BENCHMARKS)[:4]


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--pysolfc", metavar="PATH", help="a checkout of PySolFC")
    parser.add_argument("--lonelybot", metavar="PATH", help="a program built on its library")
    parser.add_argument("--solvitaire", metavar="PATH", help="a built Solvitaire executable")
    parser.add_argument(
        "--solvitaire-rules",
        metavar="PATH",
        default=REFERENCE / "spidike-rules.json",
        help="Spidike in its rules format",
    )
    parser.add_argument(
        "--games", metavar="FAMILY", nargs="+", help="only these, such as spiderette-2"
    )
    parser.add_argument(
        "--against", metavar="COMMIT", default=against.DEFAULT_COMMIT, help="to be timed beside"
    )
    parser.add_argument("--seconds", type=float, default=200, help="of training, for tune-expert")
    settings = parser.parse_args()
    for name in settings.names:
        if name not in BENCHMARKS:
            parser.error(f"unknown benchmark {name}. Choose from: {', '.join(BENCHMARKS)}")
    for name in settings.names or QUICK:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
        BENCHMARKS[name](settings)


if __name__ == "__main__":
    main()
