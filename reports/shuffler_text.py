"""The audit of a shuffler, in sentences."""

import math
import textwrap
from typing import Any

from pauchok.engine.studies.shuffler.audit import FEWEST_TO_CLEAR, Audit, Example, Test, Verdict
from pauchok.reports.language import ENGLISH, gettext, ngettext, number, speaking
from pauchok.reports.move_words import card_text
from pauchok.reports.wording import percent

_FEWEST_REPEATS_TO_SIZE = 5  # fewer leave the pool's size uncertain by over a bit
_WIDTH = 100


def _repeats(audit: Audit) -> str:
    repeats = audit.deals - audit.distinct
    bits = max(1, round(math.log2(audit.pool)))
    if not repeats:
        return ngettext(
            "No deck repeats, so the seed has at least {count} bit. It may have more.",
            "No deck repeats, so the seed has at least {count} bits. It may have more.",
            max(1, int(math.log2(audit.pool))),
        )
    found = ngettext(
        "{count} deal repeats an earlier deck, which a fair shuffle never does.",
        "{count} deals repeat an earlier deck, which a fair shuffle never does.",
        repeats,
    )
    if repeats < _FEWEST_REPEATS_TO_SIZE:
        cause = ngettext(
            "Either a deal was saved twice, or the seed has very roughly {count} bit.",
            "Either a deal was saved twice, or the seed has very roughly {count} bits.",
            bits,
        )
    else:
        cause = ngettext(
            "The shuffler seems to have only about {decks} decks: a seed of {count} bit.",
            "The shuffler seems to have only about {decks} decks: a seed of {count} bits.",
            bits,
            decks=number(int(float(f"{audit.pool:.2g}"))),
        )
    return f"{found} {cause}"


def _example_values(example: Example) -> dict[str, object]:
    return {
        "card": card_text(example.card),
        "other": card_text(example.other) if example.other else "",
        "place": example.place,
        "share": percent(example.share),
        "fair": percent(example.fair_share),
    }


def _fault(test: Test, example: Example) -> str:
    values = _example_values(example)
    if test is Test.PLACES:
        return gettext(
            "Cards favour certain places. The clearest case: the {card} is card number {place} "
            "in {share} of the decks, where a fair shuffle gives {fair}.",
            **values,
        )
    if test is Test.ORDER:
        return gettext(
            "Some order is left over from before the shuffle. The clearest case: the {card} comes "
            "before the {other} in {share} of the decks, where a fair shuffle gives {fair}.",
            **values,
        )
    return gettext(
        "Certain cards lie together too often or too seldom. The clearest case: the {other} comes "
        "right after the {card} in {share} of the decks, where a fair shuffle gives {fair}.",
        **values,
    )


def finding(audit: Audit, test: Test) -> str:
    if test is Test.REPEATS:
        return _repeats(audit)
    if audit.failed(test):
        return _fault(test, audit.examples[test])
    return {
        Test.PLACES: gettext("No card was found to favour a place in the deck."),
        Test.ORDER: gettext("No order was found left over from a new deck."),
        Test.NEIGHBOURS: gettext("No cards were found to stick together."),
    }[test]


def _verdict_sentence(audit: Audit) -> str:
    if audit.verdict is Verdict.FAULTY:
        return ngettext(
            "The shuffle is faulty, to judge by {count} deal.",
            "The shuffle is faulty, to judge by {count} deals.",
            audit.deals,
        )
    if audit.verdict is Verdict.NO_FAULT_FOUND:
        return ngettext(
            "No fault was found in {count} deal.",
            "No fault was found in {count} deals.",
            audit.deals,
        )
    return ngettext(
        "Too few deals to tell: there is {count}. Give at least {fewest}, and 10,000 if you can.",
        "Too few deals to tell: there are {count}. Give at least {fewest}, and 10,000 if you can.",
        audit.deals,
        fewest=FEWEST_TO_CLEAR,
    )


def _p_value(p_value: float) -> str:
    if p_value < 0.001:
        return f"p < {number(0.001, 3)}"
    return f"p = {number(p_value, 3 if p_value < 0.1 else 2)}"


def audit_text(audit: Audit) -> str:
    lines = []
    for test in Test:
        mark = "✗ " if audit.failed(test) else "· "
        text = f"{finding(audit, test)} ({_p_value(audit.p_values[test])})"
        lines.append(textwrap.fill(text, _WIDTH, initial_indent=mark, subsequent_indent="  "))
    method = gettext(
        "Taken together, these tests accuse a fair shuffle at most one time in twenty. They assume "
        "that the file holds deals as they were shuffled, and not a selection."
    )
    return "\n\n".join([_verdict_sentence(audit), "\n".join(lines), textwrap.fill(method, _WIDTH)])


def audit_record(audit: Audit) -> dict[str, Any]:
    """For programs, so always in English."""
    with speaking(ENGLISH):
        tests = [
            {"name": test.value, "p_value": audit.p_values[test], "finding": finding(audit, test)}
            for test in Test
        ]
    verdict = audit.verdict.value
    return {"deals": audit.deals, "distinct": audit.distinct, "verdict": verdict, "tests": tests}
