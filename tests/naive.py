"""The rules again, in plain Python on text, to check the kernels against."""

import itertools
from typing import NamedTuple

RANKS = "A23456789TJQK"


class State(NamedTuple):
    columns: tuple  # of tuples of cards such as "9H" and "<9H>"
    stock: tuple
    foundations: tuple
    waste: tuple = ()
    pass_number: int = 1


def read(text):
    lines = dict(line.split(": ") for line in text.split("\n") if ":" in line)
    columns = [
        () if line == "-" else tuple(line.split()) for line in text.split("\n") if ":" not in line
    ]
    foundations = tuple(sorted(lines.get("foundations", "").split()))
    stock, waste = (tuple(lines.get(pile, "").split()) for pile in ("stock", "waste"))
    return State(tuple(columns), stock, foundations, waste, int(lines.get("pass", 1)))


def write(state):
    lines = [" ".join(column) or "-" for column in state.columns]
    lines += [f"waste: {' '.join(state.waste)}"] * bool(state.waste)
    lines += [f"pass: {state.pass_number}"] * (state.pass_number > 1)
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
    return not state.stock and not state.waste and not any(state.columns)


def card_below(card):
    return RANKS[rank(card) - 2] + card[1]


def lands(head, column, keys):
    if column:
        return goes_on(column[-1], head, keys["build"])
    return keys["empty_column"] == "any" or rank(head) == 13


def goes_up(card, foundations):
    return rank(card) == 1 or card_below(card) in foundations


def makes_progress(state, game, move):
    if move.startswith("f"):
        return False
    if move.startswith("w"):
        return move == "w>f" or bool(state.columns[int(move[2:]) - 1])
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
    singles = {"w": state.waste[-1]} if state.waste else {}
    if singles and keys["leave"] == "one-by-one" and goes_up(singles["w"], state.foundations):
        moves.append("w>f")
    if keys.get("cards_return") and not is_won(state):
        singles |= {f"f{card}": card for card in state.foundations}
    for (source, card), target in itertools.product(singles.items(), range(len(state.columns))):
        if lands(card, state.columns[target], keys):
            moves.append(f"{source}>{target + 1}")
    if keys.get("stock") == "waste":
        may_deal = state.stock or (state.waste and state.pass_number != keys.get("passes"))
    else:
        may_deal = state.stock and (all(state.columns) or keys["deal_on_empty"])
    if may_deal and keys.get("deal_when") == "stuck":
        may_deal = not any(makes_progress(state, game, move) for move in moves)
    return sorted([*moves, "deal"] if may_deal else moves)


def deal_to_waste(state, keys):
    if state.stock:
        draw = keys.get("draw", 1)
        return state._replace(stock=state.stock[draw:], waste=state.waste + state.stock[:draw])
    number = state.pass_number + 1 if "passes" in keys else 2
    return state._replace(stock=state.waste, waste=(), pass_number=number)


def take_back(card, foundations):
    foundations.remove(card)
    foundations += [card_below(card)] if rank(card) > 1 else []
    return card


def play(state, game, move):
    if move == "deal" and game.variant.has_waste:
        return deal_to_waste(state, game.variant.keys)
    columns = list(map(list, state.columns))
    stock, waste = list(state.stock), list(state.waste)
    foundations = list(state.foundations)
    if move == "deal":
        for column in columns[: len(stock)]:
            column.append(stock.pop(0))
    else:
        source, target, count = (*move.replace("x", ">").split(">"), 1)[:3]
        if source.startswith("f"):
            cards = [take_back(source[1:], foundations)]
        else:
            pile = waste if source == "w" else columns[int(source) - 1]
            cards = [pile.pop() for _ in range(int(count))][::-1]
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
    piles = tuple(map(tuple, columns)), tuple(stock), tuple(sorted(foundations)), tuple(waste)
    return State(*piles, state.pass_number)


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
