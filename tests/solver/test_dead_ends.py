import collections
import itertools
import random

import pytest

import pauchok
from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.definitions import CHOICES
from pauchok.engine.game.position import game_of, table_of
from pauchok.engine.solver.dead_ends import is_dead_end, new_dead_ends
from tests import naive
from tests.helpers import own_game, suit_counts

MOST_STATES = 300

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")  # hashes wrap on purpose


def is_dead(position, ends=None):
    """The kernel runs as plain Python here, which spares compiling it on its own."""
    return is_dead_end(ends or new_dead_ends(), game_of(position).rules, table_of(position))


def last_round(game, rng):
    """Two runs' cards, in pieces that descend and here and there change suit."""
    deck = {1: "CCCC", 2: "CCHH", 4: "CSHD"}[game.suits] * game.variant.decks
    pair = rng.sample(deck, 2)
    gone = collections.Counter(deck) - collections.Counter(pair)
    ladders = [[], []]
    for rank in naive.RANKS[::-1]:
        if rng.random() < 0.15:
            pair.reverse()
        for ladder, suit in zip(ladders, pair, strict=True):
            ladder.append(rank + suit)
    pieces = []
    for ladder in ladders:
        cuts = [0, *sorted(rng.sample(range(1, 13), rng.randint(1, 4))), 13]
        pieces += [ladder[start:end] for start, end in itertools.pairwise(cuts)]
    rng.shuffle(pieces)
    columns = [[] for _ in range(game.variant.columns)]
    for piece in pieces:
        rng.choice(columns).extend(piece)
    for column in columns:
        hidden = min(rng.choice([0, 0, 0, 2]), max(len(column) - 1, 0))
        column[:hidden] = [f"<{card}>" for card in column[:hidden]]
    foundations = tuple(sorted("K" + suit for suit in gone.elements()))
    state = naive.State(tuple(map(tuple, columns)), (), foundations)
    return None if any(naive.is_whole_run(column[-13:]) for column in columns) else state


def can_complete_a_run(start, game):
    """Tries everything. None if there are too many states."""
    seen, waiting = {start}, [start]
    while waiting and len(seen) <= MOST_STATES:
        state = waiting.pop()
        if state.foundations != start.foundations:
            return True
        after = (naive.play(state, game, move) for move in naive.legal_moves(state, game))
        fresh = [each for each in after if each not in seen]
        seen.update(fresh)
        waiting += fresh
    return None if waiting else False


@pytest.mark.parametrize("groups", CHOICES["groups"])
@pytest.mark.parametrize("build", CHOICES["build"])
def test_no_run_can_be_completed_from_a_dead_end(build, groups):
    rng, ends, pruned = random.Random(build + groups), new_dead_ends(), 0
    for _ in range(60):
        keys = {"build": build, "groups": groups}
        keys["empty_column"] = rng.choice(CHOICES["empty_column"])
        layout = {"columns": [1] * rng.choice([2, 3, 3, 4]), "decks": rng.choice([1, 2])}
        game = own_game(rng.choice(suit_counts(keys)), **keys, **layout)
        state = last_round(game, rng)
        if state and is_dead(parse_board(naive.write(state), game), ends):
            truth = can_complete_a_run(state, game)
            assert not truth, naive.write(state)
            pruned += truth is False
    assert pruned == 0 if groups == "any-cards" else pruned >= 5


@pytest.mark.parametrize(
    ("variant", "suits", "rules"),
    [
        ("spiderette", 4, "standard"),
        ("spiderette", 2, "mixed-runs"),
        ("simple-simon", 4, "standard"),
        ("tarantula", 4, "standard"),
    ],
)
def test_no_position_of_a_real_win_is_a_dead_end(variant, suits, rules):
    """The exhaustive search tests only after some moves, and this after all."""
    verdicts = pauchok.solve(variant, suits, rules=rules, deals=3, budget=50_000)
    checked = 0
    for row in verdicts.itertuples():
        position = pauchok.Position.deal(row.deal, variant, suits, rules)
        for move in row.moves:
            if not position.stock_size:
                assert not is_dead(position)
                checked += 1
            position.push(move)
    assert checked > 30


def test_an_empty_column_does_not_hide_a_dead_end():
    game = own_game(4, columns=[1, 1, 1])
    clubs, hearts = "QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C", "QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H"
    gone = "foundations: KS KD"
    one_space = f"{clubs} {hearts} KC AH KH\nAC\n-\n{gone}"
    assert is_dead(parse_board(one_space, game))
    assert not is_dead(parse_board(f"{hearts} KH AH {clubs} KC\nAC\n-\n{gone}", game))
