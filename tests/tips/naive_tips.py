"""A list of tips followed in plain Python on text, by making each move and looking."""

import functools
import operator

from pauchok.engine.game.notation import Move
from pauchok.engine.search.tip_lists import Tip
from tests import naive
from tests.naive import goes_on, rank

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


def shown(cards):
    return [card for card in cards if card[0] != "<"]


def ending(cards, match):
    """The longest sequence at the end of some cards."""
    starts = (start for start in range(len(cards)) if naive.is_group(cards[start:], match))
    return cards[next(starts, len(cards)) :]


def lies_on(under, card, match):
    return bool(shown(under[-1:])) and goes_on(under[-1], card, match)


def run_around(under, cards):
    """The length of the run that holds the first of `cards`, when they lie on `under`."""
    above = max(n for n in range(1, len(cards) + 1) if naive.is_group(cards[:n], "same-suit"))
    return above + (len(ending(under, "same-suit")) if lies_on(under, cards[0], "same-suit") else 0)


def lowest(cards):
    return min(map(rank, shown(cards)), default=14)


def is_safe(card, state, game):
    suits = {1: "C", 2: "CH", 4: "CSHD"}[game.suits]
    copies = 4 * game.variant.decks // game.suits
    for suit in suits:
        child = naive.RANKS[rank(card) - 2] + suit
        gone = sum(top[1] == suit and rank(top) >= rank(child) for top in state.foundations)
        if rank(card) > 2 and goes_on(card, child, game.variant.build) and gone < copies:
            return False
    return True


def openings(state, game, move, left, moved):
    build, groups = game.variant.build, game.variant.groups
    joined = build if groups == "any-cards" else groups
    third = [c for n, c in enumerate(state.columns) if c and n not in (move.source, move.target)]
    others = third + [moved] * (move.target is not None)
    if move.from_waste:
        left, third = state.waste[-2:-1], []  # nothing can be put on the card that is uncovered
    if not shown(left[-1:]):
        return {"opens_move": False, "opens_in_suit": False, "opens_place": False}
    foundations = [*state.foundations, *moved * (move.target is None)]
    if move.target is None and rank(moved[0]) > 1:
        foundations.remove(naive.card_below(moved[0]))
    loose = [(c[: -len(ending(c, joined))], ending(c, joined)[0]) for c in third]
    return {
        "opens_move": any(lies_on(c, ending(left, joined)[0], build) for c in others)
        or (game.variant.one_by_one and naive.goes_up(left[-1], foundations)),
        "opens_in_suit": any(lies_on(c, ending(left, "same-suit")[0], "same-suit") for c in others)
        or any(lies_on(left, ending(c, "same-suit")[0], "same-suit") for c in third),
        "opens_place": any(
            lies_on(left, head, build) and not lies_on(under, head, build) for under, head in loose
        ),
    }


def known_stock(state):
    return state.waste + (state.stock if state.pass_number > 1 else ())


def has_pass_left(state, game):
    return game.variant.has_waste and state.pass_number != game.variant.keys.get("passes")


def is_playable(card, state, game):
    goes_up = game.variant.one_by_one and naive.goes_up(card, state.foundations)
    return goes_up or any(naive.lands(card, c, game.variant.keys) for c in state.columns)


@functools.lru_cache(1)
def is_last_playable(state, game):
    if state.stock and state.pass_number == 1:
        return False
    later = state
    while later.stock:
        later = naive.play(later, game, "deal")
        if is_playable(later.waste[-1], state, game):
            return False
    return True


def leads_up(card, columns, state):
    ends = [c for c in columns if shown(c[-1:])]
    if rank(card) == 13:
        return False
    card = naive.RANKS[rank(card)] + card[1]
    if any(c[-1] == card and len(shown(c)) == 1 < len(c) for c in ends):
        return True
    spare = card in known_stock(state) or any(c[-1] == card for c in ends)
    return spare and leads_up(card, columns, state)


def leads_down(card, columns, state, game):
    covering = [shown(c) for c in columns if c and c[0][0] == "<"]
    heads = [cards[0] for cards in covering if naive.is_group(cards, game.variant.groups)]
    spare = {*known_stock(state), *state.foundations * game.variant.cards_return}
    reached = {card}
    while reached:
        if any(goes_on(each, head, game.variant.build) for each in reached for head in heads):
            return True
        reached = {c for c in spare for r in reached if goes_on(r, c, game.variant.build)}
    return False


def prepares_turn(state, game, move, left, head):
    columns = [left if n == move.source else c for n, c in enumerate(state.columns)]
    if move.target is None:
        return leads_up(head, columns, state)
    del columns[move.target]
    return move.source_column is None and leads_down(head, columns, state, game)


@functools.lru_cache(1)
def table_words(state, game, idle_passes):
    could_move = [
        c[level]
        for c in state.columns
        for level in range(1, len(c))
        if naive.is_group(c[level:], game.variant.groups)
    ]
    can_go_on = state.stock or (state.waste and has_pass_left(state, game))
    return {
        "stock_left": bool(state.stock),
        "has_empty_column": not all(state.columns),
        "king_waiting": any(rank(card) == 13 for card in (*could_move, *known_stock(state))),
        "last_pass": not has_pass_left(state, game),
        "idle_pass": idle_passes > 0 or not can_go_on,
        "out_of_step": len(state.waste) % game.variant.keys.get("draw", 1) > 0,
    }


def words_of(state, game, text, idle_passes=0):
    """A word that is missing is 0."""
    words = dict(table_words(state, game, idle_passes))
    if text == "deal":
        return words | {"deal": True}
    move, build = Move.parse(text), game.variant.build
    up = move.target is None
    column = () if move.source_column is None else state.columns[move.source]
    left, moved = column[: -move.cards], column[-move.cards :]
    moved = moved or (state.waste[-1:] if move.from_waste else (move.source[1:],))
    head, target = moved[0], () if up else state.columns[move.target]
    words |= openings(state, game, move, left, moved) | {
        "from_waste": move.from_waste,
        "from_foundation": move.from_foundation,
        "last_playable": move.from_waste and is_last_playable(state, game),
        "prepares_turn": prepares_turn(state, game, move, left, head),
        "goes_up": up,
        "to_empty": not up and not target,
        "turns_up": bool(left) and not shown(left[-1:]),
        "empties_column": bool(column) and not left,
        "in_suit": bool(target) and target[-1][1] == head[1],
        "leaves_parent": lies_on(left, head, build),
        "splits_run": lies_on(left, head, "same-suit"),
        "longer_run": not up and run_around(target, moved) > run_around(left, moved),
        "safe": up and is_safe(head, state, game),
        "covers_lower": lowest(target) < rank(head),
        "digs_own_suit": any(c[1] == head[1] and rank(c) < rank(head) for c in shown(left)),
        "rank": rank(head),
        "cards": len(moved),
        "face_down": len(column) - len(shown(column)),
        "height": len(column),
        "target_face_down": len(target) - len(shown(target)),
        "target_height": len(target),
        "run_made": 0 if up else run_around(target, moved),
        "runs_left": sum(
            not lies_on(shown(left)[:n], card, "same-suit") for n, card in enumerate(shown(left))
        ),
        "breaks_left": sum(
            c[0] == "<" or not lies_on(left[:n], c, build) for n, c in enumerate(left)
        ),
        "lowest_left": lowest(left),
        "target_lowest": lowest(target),
    }
    return words | {
        "blocks_lower": words["covers_lower"] and not words["in_suit"],
        "sideways": not up and (words["leaves_parent"] or move.from_foundation),
        "builds_suit": words["longer_run"] or up,
        "opens_any": words["opens_move"] or words["opens_place"],
    }


def merit(term, words):
    value = words.get(term.word, 0)
    if term.operator in COMPARISONS:
        return COMPARISONS[term.operator](value, term.number)
    return {"": bool(value), "not": not value, "most": value, "least": -value}[term.operator]


def order(tip, text, words):
    move = Move.parse(text)
    target = 99 if move.target is None else move.target
    source = (98 if move.from_waste else move.source or 0,)
    if move.from_foundation:
        source = (99, "CSHD".index(move.source[2]), rank(move.source[1:]))
    merits = [merit(t, words) for t in tip.preferences]
    return merits, move.cards, [-each for each in source], -target


def table_of(state):
    """As the player sees it, whatever the order of the columns."""
    seen = ((len(column), *shown(column)) for column in state.columns)
    unseen = len(state.stock) if state.pass_number == 1 else 0
    return tuple(sorted(seen)), state.foundations, unseen


def deals_in_vain(tips, state, game, idle_passes):
    """Would it turn the waste over after as many idle passes as the list can use?"""
    most = 1 + any(term.word == "idle_pass" for tip in tips for term in tip.terms)
    return "passes" not in game.variant.keys and not state.stock and idle_passes + 1 >= most


def next_move(tips, state, game, earlier, idle_passes):
    """The move and the number of its tip, or None to give up."""
    legal = naive.legal_moves(state, game)
    fresh = [
        move
        for move in legal
        if not (
            deals_in_vain(tips, state, game, idle_passes)
            if move == "deal"
            else table_of(naive.play(state, game, move)) in earlier
        )
    ]
    words = {move: words_of(state, game, move, idle_passes) for move in fresh}
    for number, tip in enumerate(tips, 1):
        meeting = [
            move
            for move in fresh
            if (move == "deal") == tip.deals and all(merit(t, words[move]) for t in tip.conditions)
        ]
        if meeting:
            return max(meeting, key=lambda move: order(tip, move, words[move])), number
    if "deal" in legal:
        return ("deal", None) if "deal" in fresh else None
    if table_words(state, game, 0)["idle_pass"]:
        return None
    owed = [move for move in fresh if naive.makes_progress(state, game, move)]
    if owed and game.variant.deal_when == "stuck":
        return max(owed, key=lambda move: order(Tip(()), move, {})), None
    heights = list(map(len, state.columns))
    filling = f"{heights.index(max(heights)) + 1}>{heights.index(min(heights)) + 1}"
    forbidden = not all(state.columns) and not game.rules.deal_on_empty
    return (filling, None) if forbidden and filling in fresh else None


def follow(tips, state, game, most_moves):
    earlier, steps, turnovers = {table_of(state)}, [], 0
    while len(steps) < most_moves and (
        step := next_move(tips, state, game, earlier, turnovers - 1)
    ):
        steps.append(step)
        turnovers = turnovers + (not state.stock) if step[0] == "deal" else 0
        state = naive.play(state, game, step[0])
        earlier.add(table_of(state))
    return steps
