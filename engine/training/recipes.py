"""How each shipped set of `greedy` and `planner` weights is fitted."""

from typing import NamedTuple

from pauchok.engine.search.families import FAMILIES
from pauchok.engine.search.weights import read_weights, weights_path
from pauchok.engine.training.evolution import Weights
from pauchok.engine.training.linear import Sizes, fit_from


class Recipe(NamedTuple):
    parent: str | None  # the family whose weights it starts from; none, to start from the tips
    greedy_deals: int  # in a generation
    planner_deals: int
    generations: int = 14
    budget: int = 50


# Parents come first. Each count of deals is set by the time a game takes and how seldom it is won.
RECIPES = {
    "spiderette-1": Recipe(None, 9000, 3000, 40, 100),
    "spiderette-2": Recipe(None, 3000, 1000, 40, 100),
    "spiderette-4": Recipe(None, 3000, 1000, 40, 100),
    "spidike": Recipe(None, 3000, 1000, 40, 100),
    "spider-2": Recipe(None, 750, 250, 40, 100),
    "spider-4": Recipe(None, 750, 250, 40, 100),
    "easthaven": Recipe(None, 1000, 300, 30),
    "scorpion": Recipe(None, 1500, 600, 30),
    "wasp": Recipe(None, 600, 250, 30),
    "yukon": Recipe(None, 600, 150, 30),
    "klondike-by-threes": Recipe(None, 600, 250, 30, 100),
    "klondike": Recipe("klondike-by-threes", 300, 100),
    "vegas-klondike": Recipe(None, 1200, 600, 25),
    "casino-klondike": Recipe(None, 600, 300, 25),
    "whitehead": Recipe(None, 600, 150, 25),
    "westcliff": Recipe(None, 150, 60, 10, 20),
    "baby-spiderette": Recipe("spiderette-4", 800, 300),
    "black-widow": Recipe("spider-4", 400, 100),
    "freds-spider": Recipe("spidike", 250, 60),
    "mrs-mop": Recipe("spider-4", 1000, 60, budget=100),
    "open-spider": Recipe("spider-4", 600, 60, budget=100),
    "tarantula": Recipe("spider-2", 500, 100),
    "spiderette-1-deal-on-empty": Recipe("spiderette-1", 1000, 400),
    "spiderette-1-kings-only": Recipe("spiderette-1", 1500, 600),
    "spiderette-2-deal-on-empty": Recipe("spiderette-2", 1500, 400),
    "spiderette-2-kings-only": Recipe("spiderette-1-kings-only", 1500, 800),
    "spiderette-2-mixed-runs": Recipe("spiderette-2", 800, 300),
    "spiderette-4-deal-on-empty": Recipe("spiderette-4", 1500, 600),
    "spiderette-4-kings-only": Recipe("spiderette-2-kings-only", 1500, 600),
    "spidike-no-deal-on-empty": Recipe("spidike", 1500, 400),
    "spidike-no-kings-only": Recipe("spidike", 800, 200),
    "spidike-mixed-runs": Recipe("spidike", 600, 250),
}


def follow_recipe(kind: str, family: str, seed: int) -> Weights:
    recipe = RECIPES[family]
    start = read_weights(weights_path(kind, recipe.parent)) if recipe.parent else None
    deals = recipe.greedy_deals if kind == "greedy" else recipe.planner_deals
    sizes = Sizes(recipe.generations, deals, recipe.budget)
    return fit_from(kind, FAMILIES[family], start, sizes, seed)
