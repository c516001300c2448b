"""What people say, tested."""

from typing import Any

from pauchok.engine.studies.difficulty.claims import GameLength, Saying, TestedClaim
from pauchok.engine.studies.difficulty.contrasts import ClaimVerdict
from pauchok.engine.studies.difficulty.design import SPIDERETTES, SPIDIKE
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.page.claim_findings import in_full, in_short
from pauchok.reports.page.names import capitalised, game_in_prose, player_name
from pauchok.reports.page.pieces import Finding, Section
from pauchok.reports.wording import game_title, listed

SAYINGS = {
    Saying.ONE_SUIT_IS_WINNABLE: deferred("One-suit Spiderette can almost always be won."),
    Saying.ONE_SUIT_IS_WON: deferred("A good player almost always wins one-suit Spiderette."),
    Saying.HALF_ARE_WINNABLE: deferred("About half of two-suit Spiderette deals can be won."),
    Saying.HALF_ARE_WON: deferred("A good player wins two-suit Spiderette about half the time."),
    Saying.FOUR_SUITS_ARE_HARDEST: deferred("Four suits is the hardest."),
    Saying.FEWER_GROUP_MOVES: deferred("In four suits, groups are moved less often."),
    Saying.SPIDERETTE_CAN_BE_LOST: deferred("Not every Spiderette deal can be won."),
    Saying.SPIDIKE_CAN_BE_LOST: deferred("Not every Spidike deal can be won."),
    Saying.SHORTER_THAN_SPIDER: deferred("Spiderette is shorter than two-deck Spider."),
    Saying.EASIER_THAN_SPIDER: deferred("Spiderette is easier than two-deck Spider."),
    Saying.SPIDIKE_IS_EASIER: deferred(
        "Spidike is easier than full Spider, with two decks and four suits."
    ),
    Saying.RUNS_MAKE_SPIDIKE_HARD: deferred(
        "Moving only one-suit runs is what makes Spidike hard."
    ),
    Saying.FACE_UP_MEANS_MOVES: deferred("More face-up cards mean more legal moves."),
    Saying.MOVE_BEATS_DEAL: deferred("A move on the table always beats a deal."),
    Saying.ONE_RULE_CHANGES_ALL: deferred(
        "In Spidike, changing one rule of movement makes quite another game."
    ),
    Saying.MORE_INTERESTING_THAN_KLONDIKE: deferred(
        "Spidike is more interesting than Klondike, turning one card."
    ),
    Saying.MORE_INTERESTING_THAN_BY_THREES: deferred(
        "Spidike is more interesting than Klondike, turning three."
    ),
}
_NEARLY_ALL = deferred("at least 90%")
_ABOUT_HALF = deferred("40–60%")
_MORE_NEED_SKILL = deferred(
    "a larger share of its deals is lost by the hasty player and won by the expert"
)
CRITERIA = {
    Saying.ONE_SUIT_IS_WINNABLE: _NEARLY_ALL,
    Saying.ONE_SUIT_IS_WON: _NEARLY_ALL,
    Saying.HALF_ARE_WINNABLE: _ABOUT_HALF,
    Saying.HALF_ARE_WON: _ABOUT_HALF,
    Saying.FOUR_SUITS_ARE_HARDEST: deferred("the lowest win rate"),
    Saying.FEWER_GROUP_MOVES: deferred("the lowest share of moves that carry a group"),
    Saying.SPIDERETTE_CAN_BE_LOST: deferred("a deal proved unwinnable, for each suit count"),
    Saying.SPIDIKE_CAN_BE_LOST: deferred("a deal proved unwinnable"),
    Saying.SHORTER_THAN_SPIDER: deferred("fewer moves in won games, for each suit count"),
    Saying.EASIER_THAN_SPIDER: deferred("more wins, for each suit count"),
    Saying.SPIDIKE_IS_EASIER: deferred("more wins than four-suit Spider"),
    Saying.RUNS_MAKE_SPIDIKE_HARD: deferred(
        "letting mixed runs move gains more than any other house rule"
    ),
    Saying.FACE_UP_MEANS_MOVES: deferred(
        "legal moves rise with face-up cards, within a round and with as many cards removed"
    ),
    Saying.MOVE_BEATS_DEAL: deferred(
        "a player that deals only when every move left can be taken back does no worse"
    ),
    Saying.ONE_RULE_CHANGES_ALL: deferred(
        "some single change in how cards build or move together adds or costs at least 15 wins "
        "in a hundred deals"
    ),
    Saying.MORE_INTERESTING_THAN_KLONDIKE: _MORE_NEED_SKILL,
    Saying.MORE_INTERESTING_THAN_BY_THREES: _MORE_NEED_SKILL,
}
VERDICTS = {
    ClaimVerdict.HOLDS: deferred("holds"),
    ClaimVerdict.FAILS: deferred("does not hold"),
    ClaimVerdict.OPEN: deferred("not settled"),
    ClaimVerdict.NOT_MEASURED: deferred("not measured"),
}
SAID_TO_LAST = {
    SPIDERETTES[2]: deferred("10–15 minutes"),
    SPIDERETTES[4]: deferred("half an hour"),
    SPIDIKE: deferred("7–15 minutes"),
}


def left_out(claim: TestedClaim) -> list[str]:
    """Where a claim holds, a game that the report lacks might still have broken it."""
    if not claim.left_out or claim.verdict is not ClaimVerdict.HOLDS:
        return []
    games = listed([game_in_prose(game) for game in claim.left_out])
    return [gettext("This report leaves out {games}.", games=games)]


def _shown(claim: TestedClaim) -> dict[str, Any]:
    lacking = left_out(claim)
    return {
        "number": claim.saying.value,
        "saying": gettext(SAYINGS[claim.saying]),
        "criterion": gettext(CRITERIA[claim.saying]),
        "verdict": claim.verdict,
        "word": gettext("holds where tested") if lacking else gettext(VERDICTS[claim.verdict]),
        "widened": claim.is_widened,
        "sentences": [capitalised(in_short(claim.deciding_part, claim.verdict)), *lacking],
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
