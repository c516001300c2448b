"""`python -m pauchok.engine.training` rewrites the files in `engine/data`."""

import argparse
import collections
import statistics
import sys

from tqdm import tqdm

from pauchok.engine.players.expert.assembly import judge_bytes
from pauchok.engine.search.weights import DATA, weights_path, weights_text
from pauchok.engine.training.ordering import SOLVER_FAMILIES, STEPS, fit_ordering
from pauchok.engine.training.recipes import RECIPES, follow_recipe
from pauchok.engine.training.selfplay import COURSES, family_trained_by, train_network
from pauchok.engine.writing import replacing, write_text

OWNERS = ("greedy", "planner", "solver", "expert")


def _rebuild_weights(kind: str, family: str, seed: int) -> None:
    print(f"{kind} {family}", file=sys.stderr)
    write_text(weights_path(kind, family), weights_text(follow_recipe(kind, family, seed)))


def _rebuild_ordering(family: str, seed: int) -> None:
    *_, weights = tqdm(fit_ordering(family, seed), f"solver {family}", STEPS, mininterval=10)
    write_text(weights_path("solver", family), weights_text(weights))


def _rebuild_network(family: str, seed: int) -> None:
    recent = collections.deque[float](maxlen=50)
    bar = tqdm(
        train_network(family, seed), f"expert {family}", COURSES[family].generations, mininterval=30
    )
    for judge, win_rate in bar:  # noqa: B007
        if win_rate is not None:
            recent.append(win_rate)
            bar.set_postfix_str(f"wins {statistics.mean(recent):.1%}", refresh=False)
    with replacing(DATA / f"expert-{family_trained_by(family)}.npz") as file:
        file.write(judge_bytes(judge))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--owner", nargs="+", choices=OWNERS, default=OWNERS)
    families = list(RECIPES | COURSES)
    parser.add_argument("--family", nargs="+", choices=families, default=families)
    chosen = parser.parse_args()
    for family in chosen.family:
        for owner in chosen.owner:
            if owner == "expert" and family in COURSES:
                _rebuild_network(family, chosen.seed)
            elif owner == "solver" and family in SOLVER_FAMILIES:
                _rebuild_ordering(family, chosen.seed)
            elif owner in ("greedy", "planner") and family in RECIPES:
                _rebuild_weights(owner, family, chosen.seed)


if __name__ == "__main__":
    main()
