"""What changing one rule does."""

from collections.abc import Iterator

from pauchok.engine.studies.difficulty.changes import Change
from pauchok.engine.studies.difficulty.contrasts import Ranking
from pauchok.engine.studies.difficulty.effects import WinnableChange
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.page.names import change_in_prose, change_name
from pauchok.reports.page.pieces import (
    Finding,
    Section,
    Table,
    best_sentence,
    gain_sentence,
    gains_picture,
    gains_table,
    share_text,
    worst_sentence,
)
from pauchok.reports.wording import game_title


def _sentences(ranking: Ranking[Change]) -> Iterator[str]:
    gains = {change: effect.gain for change, effect in ranking.effects.items() if effect.clear}
    rising = sorted(gains, key=lambda change: gains[change].value)
    if not rising:
        yield ngettext(
            "No change made a clear difference. Each was tried on at least {count} deal.",
            "No change made a clear difference. Each was tried on at least {count} deals.",
            min(effect.deals for effect in ranking.effects.values()),
        )
        return
    if ranking.best:
        yield best_sentence(change_in_prose(ranking.best), gains[ranking.best])
    elif gains[rising[-1]].value > 0:
        yield gain_sentence(change_in_prose(rising[-1]), gains[rising[-1]])
    if ranking.worst:
        yield worst_sentence(change_in_prose(ranking.worst), gains[ranking.worst])
    elif gains[rising[0]].value < 0:
        yield gain_sentence(change_in_prose(rising[0]), gains[rising[0]])


def _ceilings(found: list[WinnableChange]) -> Table:
    groups: dict[str, list[list[str]]] = {}
    for game, change, before, after in found:
        shares = share_text(before.estimate), share_text(after.estimate)
        row = [change_name(change), *shares, number(before.deals)]
        groups.setdefault(game_title(game), []).append(row)
    columns = [gettext("Change"), gettext("Before"), gettext("After"), gettext("Deals")]
    return Table(columns, list(groups.items()))


def changes(study: Difficulty) -> Section | None:
    if study.rule_effects is None:
        return None
    section = Section("changes", gettext("Change one rule"))
    rankings, unfitted, ceilings = study.rule_effects
    if ceilings:
        section.tables["ceilings"] = _ceilings(ceilings)
    if rankings:
        section.findings = [Finding(game_title(g), [*_sentences(r)]) for g, r in rankings.items()]
        section.details["unfitted"] = bool(unfitted)
        title = gettext("Wins that a change adds, in a hundred deals")
        effects = {game: ranking.effects for game, ranking in rankings.items()}
        section.pictures["house-rules"] = gains_picture(title, effects, Change, change_name)
        section.tables["changes"] = gains_table(gettext("Change"), effects, change_name)
    return section
