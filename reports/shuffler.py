"""The audit of a shuffler in sentences, and `pauchok.shuffler`, which returns it."""

import math
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pauchok.engine.formats.deals.reading import read_decks
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.studies.shuffler import Audit, Example, Test, Verdict, audit
from pauchok.reports.language import ENGLISH, gettext, ngettext, number, speaking
from pauchok.reports.move_words import card_text
from pauchok.reports.wording import percent, rounded_up

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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


def _no_favoured_place(audit: Audit) -> str:
    if audit.least_share_shown == 1:
        return gettext("So few decks cannot show whether a card favours a place.")
    return gettext(
        "No card was found to favour a place in the deck. To be sure of showing in so many decks, "
        "a card would have to take one place in {share} of them, where a fair shuffle gives "
        "{fair}.",
        share=percent(audit.least_share_shown),
        fair=percent(1 / len(audit.cards)),
    )


def finding(audit: Audit, test: Test) -> str:
    if test is Test.REPEATS:
        return _repeats(audit)
    if audit.failed(test):
        return _fault(test, audit.examples[test])
    return {
        Test.PLACES: _no_favoured_place(audit),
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
    needed = number(rounded_up(audit.decks_needed))
    if audit.verdict is Verdict.NO_FAULT_FOUND:
        return ngettext(
            "No fault was found in {count} deal. That is enough to expose the commonest mistake, "
            "swapping each card with any other, which takes about {needed}. A fainter fault could "
            "still be there.",
            "No fault was found in {count} deals. That is enough to expose the commonest mistake, "
            "swapping each card with any other, which takes about {needed}. A fainter fault could "
            "still be there.",
            audit.deals,
            needed=needed,
        )
    return ngettext(
        "Too few deals to tell: {count} could hide even the commonest mistake, swapping each card "
        "with any other. Give at least {needed}, and more if you can.",
        "Too few deals to tell: {count} could hide even the commonest mistake, swapping each card "
        "with any other. Give at least {needed}, and more if you can.",
        audit.deals,
        needed=needed,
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
    verdict = textwrap.fill(_verdict_sentence(audit), _WIDTH)
    return "\n\n".join([verdict, "\n".join(lines), textwrap.fill(method, _WIDTH)])


def audit_record(audit: Audit) -> dict[str, Any]:
    """For programs, so always in English."""
    with speaking(ENGLISH):
        tests = [
            {"name": test.value, "p_value": audit.p_values[test], "finding": finding(audit, test)}
            for test in Test
        ]
    verdict = audit.verdict.value
    return {"deals": audit.deals, "distinct": audit.distinct, "verdict": verdict, "tests": tests}


class ShufflerReport:
    """Its attributes are the keys of `shuffler --format json`, with `tests` as a frame."""

    def __init__(self, found: Audit) -> None:
        self._audit = found
        self.deals = found.deals
        self.distinct = found.distinct
        self.verdict = found.verdict.value
        self.tests = pd.DataFrame(audit_record(found)["tests"])

    def __repr__(self) -> str:
        return audit_text(self._audit)

    def plot(self) -> "Figure":
        """A heat map of how often each card fell in each place."""
        from pauchok.reports.plots.shuffler import draw_heat_map

        return draw_heat_map(self._audit)


def shuffler(
    file: str | Path,
    variant: str | Path | None = None,
    suits: int | None = None,
    *,
    encoding: str | None = None,
) -> ShufflerReport:
    """Test a file of deals for a faulty shuffle. Name the game only if the file holds several."""
    return ShufflerReport(audit(read_decks(file, GameChoice(variant, suits), encoding)))
