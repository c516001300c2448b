"""Random positions that are small enough for brute force."""

import collections
import itertools

from tests import naive


def cards_left(game, rng):
    """Groups of cards in play, and the foundations."""
    suits = {1: "CCCC", 2: "CCHH", 4: "CSHD"}[game.suits] * game.variant.decks
    if game.variant.one_by_one:
        tops = [rng.randint(10, 12) - rng.choice([0, 0, 2]) for _ in suits]
        groups = [
            [rank + suit]
            for suit, top in zip(suits, tops, strict=True)
            for rank in naive.RANKS[top:]
        ]
        return groups, [naive.RANKS[top - 1] + suit for suit, top in zip(suits, tops, strict=True)]
    # Whole runs in a few pieces: loose cards alone would nearly always be lost.
    playing, groups = rng.choice([suits[:1], suits[:1], suits[:4:2]]), []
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


def with_stock_part_turned(state, game, rng):
    """Some of the stock is in the waste, in any pass."""
    turned = rng.randint(0, len(state.stock)) * game.variant.has_waste
    passes = game.variant.keys.get("passes", 2) if game.variant.has_waste else 1
    waste, stock = state.stock[:turned], state.stock[turned:]
    return state._replace(stock=stock, waste=waste, pass_number=rng.randint(1, passes))


def position_with_waste(game, rng):
    """A small position, with a few more cards from its columns in the stock."""
    if not (state := small_position(game, rng)):
        return None
    columns, stock = list(map(list, state.columns)), list(state.stock)
    for column in rng.choices(columns, k=rng.randint(0, 6)):
        if column and not any(card.startswith("<") for card in column[-2:]):
            stock.insert(rng.randint(0, len(stock)), column.pop())
    state = state._replace(columns=tuple(map(tuple, columns)), stock=tuple(stock))
    return with_stock_part_turned(state, game, rng)


def klondike_ending(game, rng):
    """The last cards, dealt afresh and played a little. Uneven foundations make returns matter."""
    tops = [rng.choice([5, 7, 8, 9, 9, 10, 10, 11, 12]) for _ in range(4)]
    piles = list(zip("CSHD", tops, strict=True))
    cards = [rank + suit for suit, top in piles for rank in naive.RANKS[top:]]
    rng.shuffle(cards)
    stock = tuple(cards.pop() for _ in range(rng.randint(0, len(cards) * 2 // 3)))
    columns = [[] for _ in range(game.variant.columns)]
    for card in cards:
        rng.choice(columns).append(card)
    columns = tuple((*(f"<{card}>" for card in each[:-1]), *each[-1:]) for each in columns)
    foundations = tuple(sorted(naive.RANKS[top - 1] + suit for suit, top in piles))
    state = with_stock_part_turned(naive.State(columns, stock, foundations), game, rng)
    for _ in range(rng.choice([0, 0, 3, 8])):
        if moves := naive.legal_moves(state, game):
            state = naive.play(state, game, rng.choice(moves))
    return state
