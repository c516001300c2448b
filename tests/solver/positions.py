"""Random positions that are small enough for brute force."""

import collections
import itertools

from tests import naive


def cards_left(game, rng):
    """Groups of cards in play, and the foundations."""
    suits = {1: "CCCC", 2: "CCHH", 4: "CSHD"}[game.suits]
    if game.variant.one_by_one:
        tops = [rng.randint(10, 12) - rng.choice([0, 0, 2]) for _ in suits]
        groups = [
            [rank + suit]
            for suit, top in zip(suits, tops, strict=True)
            for rank in naive.RANKS[top:]
        ]
        return groups, [naive.RANKS[top - 1] + suit for suit, top in zip(suits, tops, strict=True)]
    # Whole runs in a few pieces: loose cards alone would nearly always be lost.
    playing, groups = rng.choice([suits[:1], suits[:1], suits[::2]]), []
    for suit in playing:
        cuts = [0, *sorted(rng.sample(range(1, 13), rng.randint(2, 7 // len(playing)))), 13]
        groups += [
            [rank + suit for rank in naive.RANKS[::-1][a:b]] for a, b in itertools.pairwise(cuts)
        ]
    gone = collections.Counter(suits) - collections.Counter(playing)
    return groups, ["K" + suit for suit in gone.elements()]


def small_position(game, rng):
    groups, foundations = cards_left(game, rng)
    rng.shuffle(groups)
    stock = [groups[0].pop() for _ in range(min(len(groups[0]), rng.choice([0, 1, 2])))]
    stock += [group.pop() for group in groups[1 : rng.choice([1, 1, 2, 4])]]
    columns = [[] for _ in range(game.variant.columns)]
    for group in groups:
        rng.choice(columns).extend(group)
    for column in columns:
        hidden = min(rng.choice([0, 0, 1, 3]), max(len(column) - 1, 0))
        column[:hidden] = [f"<{card}>" for card in column[:hidden]]
    state = naive.State(tuple(map(tuple, columns)), tuple(stock), tuple(sorted(foundations)))
    return None if any(naive.is_whole_run(column[-13:]) for column in columns) else state
