import itertools
import os
import random
import sys
import time
from pathlib import Path

from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.variants import HOUSE_RULES, Game
from tests import naive

ROOT = Path(__file__).parent.parent
REFERENCE = Path(os.environ.get("PAUCHOK_REFERENCE", ROOT.parent / "shared" / "reference"))
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "pauchok"]
MAIN_GAMES = [*(Game.of("spiderette", suits) for suits in (1, 2, 4)), Game.of("spidike", 4)]
SWITCHES = [
    [prefix + rule for prefix, rule in zip(prefixes, HOUSE_RULES, strict=True)]
    for prefixes in itertools.product(("", "no-"), repeat=len(HOUSE_RULES))
]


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
        len(piles[-1]) * stock_too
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
