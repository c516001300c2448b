"""Rebuilds the weights in `engine/data`, or with --out, makes candidates to try against them."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from pauchok.engine.errors import PauchokError
from pauchok.engine.players.expert.klondike.network import patterns_bytes, patterns_path
from pauchok.engine.players.expert.klondike.player import suits_klondike_expert
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.expert.shipped import has_network, network_path, own_game
from pauchok.engine.running.executors import usable_cores
from pauchok.engine.search.weights import DATA, weights_path, weights_text
from pauchok.engine.training.configs import (
    NETWORK_RECIPES,
    PATTERN_GENERATIONS,
    TrainingConfig,
    games_for,
    games_judged_by,
)
from pauchok.engine.training.odds import CALIBRATION_GAMES, with_fitted_odds
from pauchok.engine.training.ordering import SOLVER_FAMILIES, STEPS, fit_ordering
from pauchok.engine.training.recipes import RECIPES, follow_recipe
from pauchok.engine.training.resuming import Training, check_pytorch
from pauchok.engine.writing import replacing, write_text

OWNERS = ("greedy", "planner", "solver", "patterns", "expert", "judge")
_USUAL_FOLDER = Path("results/training")


def _rebuild_weights(kind: str, family: str, seed: int, into: Path) -> None:
    print(f"{kind} {family}", file=sys.stderr)
    weights = follow_recipe(kind, family, seed)
    write_text(weights_path(kind, family, into), weights_text(weights))


def _rebuild_ordering(family: str, seed: int, into: Path) -> None:
    *_, weights = tqdm(fit_ordering(family, seed), f"solver {family}", STEPS, mininterval=10)
    write_text(weights_path("solver", family, into), weights_text(weights))


def _rebuild_patterns(family: str, chosen: argparse.Namespace, into: Path) -> None:
    check_pytorch()
    from pauchok.engine.training.patterns import train

    generations = max(1, round(chosen.scale * PATTERN_GENERATIONS[family]))
    training = train(own_game(family), generations, chosen.seed)
    *_, (network, _) = tqdm(training, f"patterns {family}", generations, mininterval=10)
    with replacing(patterns_path(family, into)) as file:
        file.write(patterns_bytes(network))


def _latest_network(family: str, into: Path) -> NetworkFile:
    """One that has not been rebuilt is the shipped one."""
    rebuilt = into / network_path(family).name
    return NetworkFile.at(rebuilt if rebuilt.exists() else network_path(family))


def _rebuild_network(family: str, chosen: argparse.Namespace, into: Path) -> None:
    print(f"expert {family}", file=sys.stderr)
    recipe = NETWORK_RECIPES[family]
    parent = _latest_network(recipe.parent, into) if recipe.parent else None
    start = NetworkFile.at(chosen.start) if chosen.start else parent
    config = TrainingConfig.of(games_for(family), chosen.seed)
    training = Training(config, start, max(1, round(chosen.scale * recipe.generations)))
    so_far = (chosen.out or _USUAL_FOLDER) / family / "network.npz"
    network = training.run(so_far, chosen.jobs, shown=True)
    with replacing(into / network_path(family).name) as file:
        file.write(network.data)


def _rebuild_odds(family: str, chosen: argparse.Namespace, into: Path) -> None:
    network = _latest_network(family, into)
    for game in games_judged_by(family):
        print(f"judge {game.title}", file=sys.stderr)
        games = max(1, round(chosen.scale * CALIBRATION_GAMES[game.variant.decks]))
        plays = has_network(game) and not suits_klondike_expert(game)
        network = with_fitted_odds(network, game, games, chosen.seed, chosen.jobs, plays)
    with replacing(into / network_path(family).name) as file:
        file.write(network.data)


def _parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m pauchok.engine.training", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--owner", nargs="+", choices=OWNERS, default=OWNERS)
    families = list(NETWORK_RECIPES | RECIPES)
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
        if "patterns" in chosen.owner and family in PATTERN_GENERATIONS:
            _rebuild_patterns(family, chosen, into)
    for family in (family for family in NETWORK_RECIPES if family in chosen.family):
        if "expert" in chosen.owner:
            _rebuild_network(family, chosen, into)
        if "judge" in chosen.owner:
            _rebuild_odds(family, chosen, into)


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
