"""The rules again, in plain Python on text, to check the kernels against."""

import itertools
from typing import NamedTuple

RANKS = "A23456789TJQK"


class State(NamedTuple):
    columns: tuple  # of tuples of cards such as "9H" and "<9H>"
    stock: tuple
    foundations: tuple


def read(text):
    lines = dict(line.split(": ") for line in text.split("\n") if ":" in line)
    columns = [
        () if line == "-" else tuple(line.split()) for line in text.split("\n") if ":" not in line
    ]
    foundations = tuple(sorted(lines.get("foundations", "").split()))
    return State(tuple(columns), tuple(lines.get("stock", "").split()), foundations)


def write(state):
    lines = [" ".join(column) or "-" for column in state.columns]
    return "\n".join(
        [*lines, f"stock: {' '.join(state.stock)}", f"foundations: {' '.join(state.foundations)}"]
    )


def rank(card):
    return RANKS.index(card[0]) + 1


def colour(card):
    return "red" if card[1] in "HD" else "black"


def goes_on(lower, upper, match):
    suits_agree = {
        "any-suit": True,
        "same-suit": lower[1] == upper[1],
        "same-colour": colour(lower) == colour(upper),
        "alternate-colours": colour(lower) != colour(upper),
    }
    return rank(lower) == rank(upper) + 1 and suits_agree[match]


def is_group(cards, match):
    if any(card.startswith("<") for card in cards):
        return False
    return match == "any-cards" or all(goes_on(*pair, match) for pair in itertools.pairwise(cards))


def is_whole_run(cards):
    return len(cards) == 13 and is_group(cards, "same-suit")


def is_won(state):
    return not state.stock and not any(state.columns)


def card_below(card):
    return RANKS[rank(card) - 2] + card[1]


def lands(head, column, keys):
    if column:
        return goes_on(column[-1], head, keys["build"])
    return keys["empty_column"] == "any" or rank(head) == 13


def goes_up(card, foundations):
    return rank(card) == 1 or card_below(card) in foundations


def makes_progress(state, game, move):
    after = play(state, game, move)
    if after.foundations != state.foundations or after.columns.count(()) > state.columns.count(()):
        return True
    source, target, count = map(int, (*move.replace("x", ">").split(">"), 1)[:3])
    *left, head = state.columns[source - 1][: len(state.columns[source - 1]) - count + 1]
    if left and left[-1].startswith("<"):
        return True
    on_a_parent = left and goes_on(left[-1], head, game.variant.build)
    return bool(state.columns[target - 1]) and not on_a_parent


def legal_moves(state, game):
    moves, keys = [], game.variant.keys
    for source, column in enumerate(state.columns, 1):
        if column and keys["leave"] == "one-by-one" and goes_up(column[-1], state.foundations):
            moves.append(f"{source}>f")
        for count in range(1, len(column) + 1):
            if not is_group(column[-count:], keys["groups"]):
                break
            for target, other in enumerate(state.columns, 1):
                if target != source and lands(column[-count], other, keys):
                    moves.append(f"{source}>{target}" + f"x{count}" * (count > 1))
    may_deal = state.stock and (all(state.columns) or keys["deal_on_empty"])
    if may_deal and keys.get("deal_when") == "stuck":
        may_deal = not any(makes_progress(state, game, move) for move in moves)
    return sorted([*moves, "deal"] if may_deal else moves)


def play(state, game, move):
    columns = list(map(list, state.columns))
    stock = list(state.stock)
    foundations = list(state.foundations)
    if move == "deal":
        for column in columns[: len(stock)]:
            column.append(stock.pop(0))
    else:
        source, target, count = (*move.replace("x", ">").split(">"), 1)[:3]
        cards = [columns[int(source) - 1].pop() for _ in range(int(count))][::-1]
        if target != "f":
            columns[int(target) - 1] += cards
        else:
            foundations.append(cards[0])
        if target == "f" and rank(cards[0]) > 1:
            foundations.remove(card_below(cards[0]))
    for column in columns:
        while game.variant.leave == "whole-runs" and is_whole_run(column[-13:]):
            foundations.append(column[-13])
            del column[-13:]
        if column:
            column[-1] = column[-1].strip("<>")
    return State(tuple(map(tuple, columns)), tuple(stock), tuple(sorted(foundations)))


def can_be_won(state, game, limit):
    """Tries everything, with no pruning and no symmetry. None if there are over `limit` states."""
    seen, waiting = {state}, [state]
    while waiting and len(seen) <= limit:
        state = waiting.pop()
        if is_won(state):
            return True
        fresh = [
            s for move in legal_moves(state, game) if (s := play(state, game, move)) not in seen
        ]
        seen.update(fresh)
        waiting += fresh
    return None if waiting else False
