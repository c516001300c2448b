"""How the figures were made."""

from collections.abc import Iterator

from pauchok.engine import __version__
from pauchok.engine.studies.difficulty.design import TEST_PLAYER
from pauchok.engine.studies.difficulty.study import Difficulty, Sources
from pauchok.engine.studies.grade.panel import STRENGTHS
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.page.names import game_in_prose, player_habit, the_player
from pauchok.reports.page.pieces import Finding, Section
from pauchok.reports.rules_text import rules_sentences
from pauchok.reports.wording import listed, variant_title


def _rules(study: Difficulty) -> list[Finding]:
    by_variant = {(game.variant, game.labels): game for game in study.games}
    findings = []
    for game in by_variant.values():
        title = variant_title(game.variant)
        subject = f"{title} ({game.rules_label})" if game.labels else title
        findings.append(Finding(subject, rules_sentences(game)))
    return findings


def _players(study: Difficulty) -> list[tuple[str, str | None, str]]:
    roles = [score.role for standing in study.answer.standings for score in standing.ladder]
    roles += [TEST_PLAYER] if study.tips or study.hardness else []
    return [(the_player(r), player_habit(r), r) for r in dict.fromkeys(roles)]


def _deals(sources: Sources) -> Iterator[str]:
    if sources.numbers:
        yield gettext(
            "The report draws on the numbered deals from {first} to {last}.",
            first=number(sources.numbers[0]),
            last=number(sources.numbers[-1]),
        )
    if sources.deals_from_file:
        yield ngettext(
            "The report draws on {count} deal from your file.",
            "The report draws on {count} deals from your file.",
            sources.deals_from_file,
        )
    if sources.has_training_deals:
        yield gettext("The built-in players were trained on deals in that range.")


def method(study: Difficulty) -> Section:
    sources = study.sources
    details = {
        "rules": _rules(study),
        "players": _players(study),
        "fitted": listed([game_in_prose(game) for game in sources.fitted_games]),
        "deals": list(_deals(sources)),
        "budgets": listed([number(budget) for budget in sources.solver_budgets]),
        "panel": listed([number(budget) for budget, _ in STRENGTHS]),
        "seed": sources.seed,
        "version": __version__,
        "command": sources.command,
    }
    return Section("method", gettext("Method"), details=details)
