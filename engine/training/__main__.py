"""Rebuilds the weights in `engine/data`, or with --out, makes candidates to try against them."""

import argparse
import statistics
import sys
from pathlib import Path

from tqdm import tqdm

from pauchok.engine.analysis.calibration import ODDS_FILE, odds_factors
from pauchok.engine.errors import PauchokError
from pauchok.engine.players.expert.assembly import network_path
from pauchok.engine.players.expert.network_files import NetworkFile, model_bytes
from pauchok.engine.running.executors import usable_cores
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.search.weights import DATA, weights_path, weights_text
from pauchok.engine.training import odds
from pauchok.engine.training.configs import CONFIGS
from pauchok.engine.training.ordering import SOLVER_FAMILIES, STEPS, fit_ordering
from pauchok.engine.training.recipes import RECIPES, follow_recipe
from pauchok.engine.training.selfplay import Training
from pauchok.engine.writing import replacing, write_text

OWNERS = ("greedy", "planner", "solver", "expert", "judge")
_USUAL_FOLDER = Path("results/training")
_RECENT = 10  # generations, whose win rate is shown


def _rebuild_weights(kind: str, family: str, seed: int, into: Path) -> None:
    print(f"{kind} {family}", file=sys.stderr)
    weights = follow_recipe(kind, family, seed)
    write_text(weights_path(kind, family, into), weights_text(weights))


def _rebuild_ordering(family: str, seed: int, into: Path) -> None:
    *_, weights = tqdm(fit_ordering(family, seed), f"solver {family}", STEPS, mininterval=10)
    write_text(weights_path("solver", family, into), weights_text(weights))


def _first_network(family: str, start: Path | None, into: Path) -> NetworkFile | None:
    """A parent that has not been rebuilt is the shipped one."""
    if start:
        return NetworkFile.at(start)
    if (parent := CONFIGS[family].parent) is None:
        return None
    rebuilt = into / network_path(parent).name
    return NetworkFile.at(rebuilt if rebuilt.exists() else network_path(parent))


def _rebuild_network(family: str, chosen: argparse.Namespace, into: Path) -> None:
    config, start = CONFIGS[family].scaled(chosen.scale), _first_network(family, chosen.start, into)
    folder = (chosen.out or _USUAL_FOLDER) / family
    training = Training(family, config, start, chosen.seed, folder)
    total, done = config.generations + 1, len(training.win_rates)
    bar = tqdm(training.run(chosen.jobs), f"expert {family}", total, initial=done, mininterval=30)
    for _ in bar:
        recent = statistics.fmean(training.win_rates[-_RECENT:])
        bar.set_postfix_str(f"wins {recent:.1%}", refresh=False)
    with replacing(into / network_path(family).name) as file:
        file.write(model_bytes(training.model))


def _rebuild_odds(chosen: argparse.Namespace, into: Path) -> None:
    """They are fitted to the shipped networks."""
    factors = dict(odds_factors())
    for family in (family for family in factors if family in chosen.family):
        print(f"judge {family}", file=sys.stderr)
        games = max(1, round(chosen.scale * odds.GAMES))
        factors[family] = odds.fit_odds(FAMILIES[family], games, chosen.seed, chosen.jobs)
        write_text(into / ODDS_FILE.name, odds.odds_text(factors))


def _parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m pauchok.engine.training", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--owner", nargs="+", choices=OWNERS, default=OWNERS)
    families = list(CONFIGS | RECIPES)
    parser.add_argument("--family", nargs="+", choices=families, default=families, metavar="FAMILY")
    parser.add_argument("--out", type=Path, help="write there, and leave the shipped weights alone")
    parser.add_argument("--start", type=Path, help="a network file to go on from")
    parser.add_argument(
        "--scale", type=float, default=1.0, help="of the games for networks and odds"
    )
    parser.add_argument("--jobs", type=int, default=usable_cores(), help="cores, for networks")
    chosen = parser.parse_args(arguments)
    if not 0 < chosen.scale <= 1000 or chosen.jobs < 1 or not 0 <= chosen.seed < 10**9:
        parser.error("--scale must be above 0 and at most 1000, --jobs from 1 and --seed from 0.")
    return chosen


def _rebuild(chosen: argparse.Namespace) -> None:
    into = chosen.out or DATA
    for family in (family for family in RECIPES if family in chosen.family):
        for kind in ("greedy", "planner"):
            if kind in chosen.owner:
                _rebuild_weights(kind, family, chosen.seed, into)
        if "solver" in chosen.owner and family in SOLVER_FAMILIES:
            _rebuild_ordering(family, chosen.seed, into)
    for family in CONFIGS:
        if "expert" in chosen.owner and family in chosen.family:
            _rebuild_network(family, chosen, into)
    if "judge" in chosen.owner:
        _rebuild_odds(chosen, into)


def main(arguments: list[str] | None = None) -> int:
    try:
        _rebuild(_parse(arguments))
    except PauchokError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped. The same command goes on with a network's training.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
