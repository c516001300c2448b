"""A tip as the sentences that a player would say."""

from collections.abc import Mapping

from pauchok.engine.game.rules import UNLIMITED
from pauchok.engine.game.variants import Game
from pauchok.engine.search.tip_lists import (
    IS,
    LEAST,
    MOST,
    NOT,
    Term,
    Tip,
    Tips,
    idle_passes_allowed,
    words_in,
)
from pauchok.reports.language import deferred, gettext, ngettext, number
from pauchok.reports.tips.phrases import FACTS, FOUNDATION_NOTES, MEASURES, WASTE_NOTES
from pauchok.reports.wording import listed

_AMOUNTS = {
    "==": deferred("{subject} is {value}"),
    "!=": deferred("{subject} is not {value}"),
    ">=": deferred("{subject} is {value} or more"),
    "<=": deferred("{subject} is {value} or less"),
    ">": deferred("{subject} is more than {value}"),
    "<": deferred("{subject} is less than {value}"),
}
_RANKS = _AMOUNTS | {
    ">=": deferred("{subject} is {value} or higher"),
    "<=": deferred("{subject} is {value} or lower"),
    ">": deferred("{subject} is higher than {value}"),
    "<": deferred("{subject} is lower than {value}"),
}
_RANK_NAMES = {
    1: deferred("an ace"),
    11: deferred("a jack"),
    12: deferred("a queen"),
    13: deferred("a king"),
}


def _clause(term: Term) -> str:
    if term.word in FACTS:
        phrases = FACTS[term.word]
        return gettext(phrases.holds if term.operator == IS else phrases.fails)
    if term.operator == IS:
        return gettext("“{feature}” holds", feature=term.word)
    if term.operator == NOT:
        return gettext("“{feature}” does not hold", feature=term.word)
    whole, measure = int(term.number), MEASURES.get(term.word)
    value = number(whole) if whole == term.number else f"{term.number:.15g}"
    if measure is None:
        subject = gettext("“{feature}”", feature=term.word)
        return gettext(_AMOUNTS[term.operator], subject=subject, value=value)
    if measure.is_rank and term.number in _RANK_NAMES:
        value = gettext(_RANK_NAMES[whole])
    forms = _RANKS if measure.is_rank else _AMOUNTS
    return gettext(forms[term.operator], subject=gettext(measure.subject), value=value)


def _advice(term: Term) -> str:
    """Empty unless the term is something to set out to do."""
    advice = FACTS[term.word].advice if term.word in FACTS and term.operator == IS else ""
    return advice and gettext(advice)


def _preference(term: Term) -> str:
    if term.operator not in (MOST, LEAST):
        return _advice(term) or gettext("pick a move where {clause}", clause=_clause(term))
    if measure := MEASURES.get(term.word):
        return gettext(measure.most if term.operator == MOST else measure.least)
    if term.operator == MOST:
        return gettext("pick the move with the most “{feature}”", feature=term.word)
    return gettext("pick the move with the least “{feature}”", feature=term.word)


def _instruction(tip: Tip) -> str:
    lead = Term("deal") if tip.deals else next(filter(_advice, tip.conditions), None)
    action = _advice(lead) if lead else gettext("make any move on the table")
    if clauses := [_clause(term) for term in tip.conditions if term != lead]:
        action = gettext("{action}, as long as {clauses}", action=action, clauses=listed(clauses))
    return f"{action[0].upper()}{action[1:]}."


def tip_sentence(tip: Tip) -> str:
    if not tip.preferences or tip.deals:
        return _instruction(tip)
    first, *later = map(_preference, tip.preferences)
    for each in later:
        first = gettext("{first}; after that, {second}", first=first, second=each)
    choice = gettext("If you have a choice, {choice}.", choice=first)
    return f"{_instruction(tip)} {choice}"


def glossary(game: Game, tips: Tips, meanings: Mapping[str, str]) -> list[str]:
    """What a reader must know of the words that these tips use. `meanings` are the user's."""
    notes: list[str] = []
    idle = set(() if game.variant.one_by_one else FOUNDATION_NOTES)
    idle |= set(() if game.variant.has_waste else WASTE_NOTES)
    for word in words_in(tips):
        if phrases := FACTS.get(word) or MEASURES.get(word):
            notes += [gettext(note) for note in phrases.notes if note not in idle]
        elif meanings.get(word):
            notes.append(gettext("“{feature}”", feature=word) + f": {meanings[word]}")
    return list(dict.fromkeys(notes))


def _ties(game: Game) -> str:
    ties = gettext(
        "If several moves are still equal, move the most cards. After that, take from the column "
        "furthest left, and move to the column furthest left."
    )
    if game.variant.has_waste and game.variant.one_by_one:
        return f"{ties} " + gettext("The waste comes after the columns, and the foundations last.")
    if game.variant.has_waste:
        return f"{ties} " + gettext("The waste comes after the columns.")
    if game.variant.one_by_one:
        return f"{ties} " + gettext("The foundations come after the columns.")
    return ties


def _repeats(game: Game) -> str:
    repeats = gettext(
        "Skip any move that would bring back a table you have had before, even with its columns "
        "in another order."
    )
    if not game.variant.has_waste:
        return repeats
    return f"{repeats} " + gettext("Turning cards that you have seen before makes no new table.")


def _dealing_to_waste(game: Game) -> str:
    turn = ngettext(
        "To deal is to turn {count} card from the stock onto the waste.",
        "To deal is to turn {count} cards from the stock onto the waste.",
        game.rules.draw,
    )
    if game.rules.passes == 1:
        return turn
    return f"{turn} " + gettext("When the stock is out, it is to turn the waste over.")


def _last_resort(game: Game, tips: Tips) -> str:
    if game.variant.has_waste and game.rules.passes == UNLIMITED:
        if idle_passes_allowed(tips) > 1:
            return gettext(
                "When no tip applies, deal. After two whole passes in a row with no move and no "
                "new card, or when nothing is left to deal, give up."
            )
        return gettext(
            "When no tip applies, deal. After a whole pass with no move and no new card, or when "
            "nothing is left to deal, give up."
        )
    if game.rules.deal_on_empty:
        return gettext("When no tip applies, deal. If you cannot, give up.")
    return gettext(
        "When no tip applies, deal. If an empty column forbids that, move the exposed card of the "
        "tallest column into it (the leftmost of equals). If neither can be done, give up."
    )


def closing_rules(game: Game, tips: Tips) -> list[str]:
    """What every list takes for granted."""
    rules = [_ties(game), _repeats(game)]
    if not game.variant.stock:
        return [*rules, gettext("When no tip applies, give up.")]
    if game.variant.has_waste:
        rules.append(_dealing_to_waste(game))
    if game.rules.deal_when_stuck:
        owed = gettext(
            "If no tip applies, and you may not deal because you are not yet stuck, make a move "
            "that stands in the way of the deal."
        )
        rules.append(owed)
    return [*rules, _last_resort(game, tips)]


def numbered_tips(tips: Tips) -> list[str]:
    return [
        gettext("Tip {place}: {tip}", place=place, tip=tip_sentence(tip))
        for place, tip in enumerate(tips, 1)
    ]


def reason_for(place: int | None) -> str:
    return gettext("(Tip {place})", place=place) if place else gettext("(No tip applies.)")
