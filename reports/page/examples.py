"""Deals to try, and one winning game to step through."""

from typing import Any

from pauchok.engine.studies.difficulty.examples import ExampleDeal
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import deferred, gettext, ngettext, number
from pauchok.reports.page.pieces import Section
from pauchok.reports.stepper.page import drawing, frames
from pauchok.reports.wording import game_title

_LEVELS = {
    None: deferred("Deal {deal}."),
    "easy": deferred("Easy: deal {deal}."),
    "medium": deferred("Medium: deal {deal}."),
    "hard": deferred("Hard: deal {deal}."),
    "brutal": deferred("Brutal: deal {deal}."),
}


def _shown(example: ExampleDeal) -> dict[str, Any]:
    sentences = []
    if example.wins.total:
        sentences.append(
            ngettext(
                "Won in {wins} of {count} try.",
                "Won in {wins} of {count} tries.",
                example.wins.total,
                wins=number(example.wins.part),
            )
        )
    if example.in_pysolfc:
        sentences.append(gettext("It has the same number in PySolFC."))
    return {
        "name": gettext(_LEVELS[example.level], deal=example.deal),
        "sentences": sentences,
        "drawing": drawing(example.position),
    }


def examples(study: Difficulty) -> Section:
    section = Section("examples", gettext("Deals to try"))
    if study.examples:
        every = [example for own in study.examples.values() for example in own]
        walked = min(every, key=lambda e: (e.game.suits != 2, e.level != "medium", len(e.solution)))
        section.details = {
            "games": [(game_title(g), list(map(_shown, own))) for g, own in study.examples.items()],
            "walked": walked,
            "frames": frames(walked.position, walked.solution),
        }
    return section
