"""What changing one rule does."""

from collections.abc import Iterator

from pauchok.engine.studies.difficulty.changes import Change
from pauchok.engine.studies.difficulty.contrasts import Ranking
from pauchok.engine.studies.difficulty.effects import WinnableChange
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.page.names import change_name, quoted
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
from pauchok.reports.wording import game_title, listed


def _sentences(ranking: Ranking[Change]) -> Iterator[str]:
    rising = sorted(ranking.effects, key=lambda change: ranking.effects[change].gain.value)
    lowest, highest = ranking.effects[rising[0]], ranking.effects[rising[-1]]
    if highest.helps:
        say = best_sentence if ranking.best else gain_sentence
        yield say(change_name(rising[-1]), highest.gain)
    if lowest.harms:
        say = worst_sentence if ranking.worst else gain_sentence
        yield say(change_name(rising[0]), lowest.gain)
    if not any(effect.clear for effect in ranking.effects.values()):
        yield ngettext(
            "On {count} deal, no change makes a clear difference.",
            "On {count} deals, no change makes a clear difference.",
            max(effect.deals for effect in ranking.effects.values()),
        )


def _ceilings(found: list[WinnableChange]) -> Table:
    groups: dict[str, list[list[str]]] = {}
    for game, change, before, after in found:
        shares = share_text(before.estimate), share_text(after.estimate)
        row = [change_name(change), *shares, number(before.deals)]
        groups.setdefault(game_title(game), []).append(row)
    columns = [gettext("Change"), gettext("Before"), gettext("After"), gettext("Deals")]
    return Table(columns, list(groups.items()))


def changes(study: Difficulty) -> Section:
    section = Section("changes", gettext("Change one rule"))
    rankings, unfitted, ceilings = study.rule_effects
    if ceilings:
        section.tables["ceilings"] = _ceilings(ceilings)
    section.findings = [Finding(game_title(g), list(_sentences(r))) for g, r in rankings.items()]
    section.details["unfitted"] = [
        Finding(game_title(game), [listed(names)])
        for game, ranking in rankings.items()
        if (names := [quoted(change_name(c)) for c in ranking.effects if (game, c) in unfitted])
    ]
    if rankings:
        title = gettext("Wins that a change adds, in a hundred deals")
        picture = gains_picture(title, rankings, list(Change), change_name)
        section.pictures["house-rules"] = picture
        section.tables["changes"] = gains_table(gettext("Change"), rankings, change_name)
    return section
