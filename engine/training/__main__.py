"""`python -m pauchok.engine.training` rewrites the files in `engine/data`."""

import argparse
import collections
import statistics

from tqdm import tqdm

from pauchok.engine.players.expert.assembly import judge_bytes
from pauchok.engine.search.weights import BORROWED, DATA, FAMILIES, weights_text
from pauchok.engine.training.linear import GENERATIONS, fit_weights
from pauchok.engine.training.ordering import STEPS, fit_ordering
from pauchok.engine.training.selfplay import COURSES, family_trained_by, train_network
from pauchok.engine.writing import replacing, write_text

OWNERS = ("greedy", "planner", "solver", "expert")


def _rebuild_weights(owner: str, family: str, seed: int) -> None:
    solver = owner == "solver"
    fits = fit_ordering(family, seed) if solver else fit_weights(owner, family, seed)
    *_, weights = tqdm(fits, f"{owner} {family}", STEPS if solver else GENERATIONS, mininterval=10)
    write_text(DATA / f"{owner}-{family}.toml", weights_text(weights))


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
    parser.add_argument("--family", nargs="+", choices=COURSES, default=list(COURSES))
    chosen = parser.parse_args()
    for family in chosen.family:
        for owner in chosen.owner:
            if owner == "expert":
                _rebuild_network(family, chosen.seed)
            elif family in FAMILIES and (owner, family) not in BORROWED:
                _rebuild_weights(owner, family, chosen.seed)


if __name__ == "__main__":
    main()
