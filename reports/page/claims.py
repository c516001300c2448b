"""What people say, tested."""

from typing import Any

from pauchok.engine.studies.difficulty.claims import Claim, GameLength
from pauchok.engine.studies.difficulty.design import SPIDERETTES, SPIDIKE
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.engine.studies.difficulty.verdicts import Verdict
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.page.claim_findings import in_full, in_short
from pauchok.reports.page.names import game_in_prose, player_name
from pauchok.reports.page.pieces import Finding, Section, capitalised
from pauchok.reports.page.sayings import CRITERIA, SAYINGS, VERDICTS
from pauchok.reports.wording import game_title, listed

SAID_TO_LAST = {
    SPIDERETTES[2]: deferred("10–15 minutes"),
    SPIDERETTES[4]: deferred("half an hour"),
    SPIDIKE: deferred("7–15 minutes"),
}


def _shown(claim: Claim) -> dict[str, Any]:
    sentences = [in_short(claim.deciding_part, claim.verdict)]
    if claim.left_out and claim.verdict is Verdict.HOLDS:
        games = listed([game_in_prose(game) for game in claim.left_out])
        sentences.append(gettext("This report leaves out {games}.", games=games))
    return {
        "number": claim.saying.value,
        "saying": gettext(SAYINGS[claim.saying]),
        "criterion": gettext(CRITERIA[claim.saying]),
        "verdict": claim.verdict,
        "sentences": sentences,
        "parts": [(part.verdict, in_full(part)) for part in claim.parts],
        "asides": list(map(in_full, claim.asides)),
    }


def _length(length: GameLength) -> Finding:
    said = gettext("People say {time}.", time=gettext(SAID_TO_LAST[length.game]))
    counted = ngettext(
        "The {player} takes about {count} move to win.",
        "The {player} takes about {count} moves to win.",
        round(length.moves.value),
        player=player_name(length.player),
    )
    return Finding(game_title(length.game), [said, capitalised(counted)])


def claims(study: Difficulty) -> Section | None:
    if not study.claims:
        return None
    section = Section("claims", gettext("What people say, tested"))
    section.findings = list(map(_length, study.game_lengths))
    section.details["claims"] = list(map(_shown, study.claims))
    section.details["verdicts"] = {verdict: gettext(word) for verdict, word in VERDICTS.items()}
    return section
