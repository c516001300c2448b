import itertools
import os
import random
import sys
import time
from pathlib import Path

from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.definitions import CHOICES, define
from pauchok.engine.game.variants import HOUSE_RULES, Game
from pauchok.engine.players.fitting import fits
from pauchok.engine.players.registry import KINDS
from tests import naive

ROOT = Path(__file__).parent.parent
REFERENCE = Path(os.environ.get("PAUCHOK_REFERENCE", ROOT.parent / "shared" / "reference"))
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "pauchok"]
MAIN_GAMES = [*(Game.of("spiderette", suits) for suits in (1, 2, 4)), Game.of("spidike", 4)]
REAL_EFFORTS = dict(fits.FULL)
SWITCHES = [
    [prefix + rule for prefix, rule in zip(prefixes, HOUSE_RULES, strict=True)]
    for prefixes in itertools.product(("", "no-"), repeat=len(HOUSE_RULES))
]


def make_fits_tiny():
    """Tests play hundreds of new games, so each takes its nearest relative's weights and tips."""
    for efforts in (fits.FULL, fits.QUICK):
        efforts.update(dict.fromkeys(efforts, fits.FitBudget(0, 0)))


def with_budget(kind, budget):
    """A built-in player, at this budget if it has one."""
    return f"{kind}:budget={budget}" if "budget" in KINDS[kind].defaults else kind


def own_game(suits=4, **keys):
    return Game.of(define({"name": "own", **keys}), suits)


def suit_counts(keys):
    return [2, 4] if "alternate-colours" in keys.values() else [1, 2, 4]


def random_waste_keys(rng: random.Random):
    draw, passes = rng.choice([1, 1, 2, 3, 3, 7]), rng.choice([1, 2, 3, 9, *["unlimited"] * 3])
    return {"stock": "waste", "draw": draw, "passes": passes}


def random_game(rng: random.Random, waste=False, returns=False):
    """A game drawn from every key, with the extremes of layout drawn often.

    With `returns`, cards come back in most games where they leave one by one.
    """
    keys = {key: rng.choice(values) for key, values in CHOICES.items() if key != "stock"}
    if waste:
        keys |= random_waste_keys(rng)
    if returns and keys["leave"] == "one-by-one":
        keys["cards_return"] = rng.random() < 0.7
    decks, count = rng.choice([1, 1, 2]), rng.choice([2, 14, rng.randint(3, 13), 7, 10])
    heights = [1] * count
    for _ in range(rng.choice([0, 52 * decks - count, *[rng.randint(0, 52 * decks - count)] * 3])):
        heights[rng.randrange(count)] += 1
    hidden = rng.choice(["all-but-top", "none", [rng.randrange(height) for height in heights]])
    order = [column for column, height in enumerate(heights, 1) for _ in range(height)]
    rounds = rng.choice([{}, {"rounds": [rng.sample(order, len(order))]}])
    layout = {"decks": decks, "columns": heights, "face_down": hidden, **rounds}
    suits = rng.choice(suit_counts(keys))
    return own_game(suits, **keys, **layout, deal_on_empty=rng.random() < 0.5)


def board(text, variant="spiderette", suits=4, rules=()):
    """A position written with `/` between its lines."""
    return parse_board(text.replace("/", "\n"), Game.of(variant, suits, rules))


def legal(position):
    return sorted(map(str, position.legal_moves()))


def wins(position, moves):
    position = position.copy()
    for move in moves:
        position.push(move)
    return position.won


def with_hidden_cards_shuffled(position, game, rng: random.Random, keep=0, stock_too=True):
    """A twin of a position. The `keep` highest hidden cards of each pile stay where they are."""
    state = naive.read(str(position))
    piles = [list(column) for column in state.columns] + [list(state.stock[::-1])]
    hidden = [sum(card.startswith("<") for card in pile) for pile in piles[:-1]] + [
        len(piles[-1]) * (stock_too and state.pass_number == 1)
    ]
    places = [
        (pile, level)
        for pile, count in zip(piles, hidden, strict=True)
        for level in range(count - keep)
    ]
    cards = rng.sample([pile[level].strip("<>") for pile, level in places], len(places))
    for (pile, level), card in zip(places, cards, strict=True):
        pile[level] = card if pile is piles[-1] else f"<{card}>"
    twin = state._replace(columns=tuple(map(tuple, piles[:-1])), stock=tuple(piles[-1][::-1]))
    return parse_board(naive.write(twin), game)


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
