"""How the figures were made."""

from collections.abc import Iterator

from pauchok.engine import __version__
from pauchok.engine.storage.populations import FAIR
from pauchok.engine.studies.difficulty.design import TEST_PLAYER
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.engine.studies.grade.panel import STRENGTHS
from pauchok.reports.language import gettext, number
from pauchok.reports.page.answer import population_sentence
from pauchok.reports.page.names import PlayerDescription, introduction, introductions
from pauchok.reports.page.pieces import Finding, Section
from pauchok.reports.rules_text import rules_sentences
from pauchok.reports.wording import listed, variant_title


def _rules(study: Difficulty) -> list[Finding]:
    by_variant = {(game.variant, game.labels): game for game, *_ in study.answer.shown}
    findings = []
    for game in by_variant.values():
        title = variant_title(game.variant)
        subject = f"{title} ({game.rules_label})" if game.labels else title
        findings.append(Finding(subject, rules_sentences(game)))
    return findings


def _players(study: Difficulty) -> dict[str, PlayerDescription]:
    tester = {TEST_PLAYER: introduction(TEST_PLAYER)} if study.sources.has_test_player else {}
    return introductions(study.answer.scores) | tester


def _deals(study: Difficulty) -> Iterator[str]:
    sources = study.sources
    yield population_sentence(study.population)
    if study.population == FAIR and sources.numbers:
        yield gettext(
            "Their numbers lie between {first} and {last}.",
            first=number(sources.numbers[0]),
            last=number(sources.numbers[-1]),
        )
    if sources.has_training_deals:
        yield gettext("Some are in the range of numbers that the built-in players trained on.")


def method(study: Difficulty) -> Section:
    sources = study.sources
    details = {
        "rules": _rules(study),
        "players": _players(study),
        "deals": list(_deals(study)),
        "budgets": listed([number(budget) for budget in sources.solver_budgets]),
        "has_test_player": sources.has_test_player,
        "was_graded": sources.was_graded,
        "panel": listed([number(budget) for budget, _ in STRENGTHS]),
        "seed": sources.seed,
        "version": __version__,
        "command": sources.command,
    }
    return Section("method", gettext("Method"), details=details)
