"""A claim's measurements in words: one plain sentence, and each in full for the fold-out."""

from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.claims import ClaimPart, Measure, Side
from pauchok.engine.studies.difficulty.contrasts import ClaimVerdict
from pauchok.reports.language import deferred, gettext, ngettext, number
from pauchok.reports.page.names import (
    change_in_prose,
    change_name,
    game_in_prose,
    introduction,
    player_name,
    quoted,
)
from pauchok.reports.page.pieces import (
    gain_sentence,
    gap_text,
    in_a_hundred,
    share_text,
    winnable_sentence,
)
from pauchok.reports.wording import percent, signed, span, whole_percent

_SUBJECTS = {
    Measure.WINNABLE: deferred("Deals of {game} that can be won with every card known"),
    Measure.WINS: deferred("Deals won in {game}"),
    Measure.WINS_WITH_UNDO: deferred("Deals won with undo in {game}"),
    Measure.UNWINNABLE: deferred("Deals of {game} proved unwinnable"),
    Measure.MORE_WINS: deferred("Deals won in {game} and in {rival}"),
    Measure.MORE_GROUP_MOVES: deferred("Moves that carry a group in {game} and in {rival}"),
    Measure.LONGER_WINS: deferred("Moves in a won game in {game} and in {rival}"),
    Measure.MORE_NEED_SKILL: deferred(
        "Deals that the hasty player lost and the expert won, in {game} and in {rival}"
    ),
    Measure.MIXED_RUNS_AGAINST_CHANGE: deferred(
        "Wins in a hundred deals that mixed runs add, beyond what {change} adds"
    ),
    Measure.MOVES_A_FACE_UP_CARD: deferred("Legal moves for each further face-up card in {game}"),
    Measure.GAIN_OF_DEALING_LAST: deferred(
        "Wins in a hundred deals that dealing last adds in {game}"
    ),
    Measure.GAIN_OF_CHANGE: deferred("Wins in a hundred deals that {change} adds"),
}
_DIGITS_OF_MOVES = {Measure.LONGER_WINS: 0, Measure.MOVES_A_FACE_UP_CARD: 2}
_SHARES = (Measure.WINNABLE, Measure.WINS, Measure.WINS_WITH_UNDO, Measure.UNWINNABLE)


def _names(part: ClaimPart) -> dict[str, str]:
    return {
        "game": game_in_prose(part.game),
        "rival": game_in_prose(part.rival or part.game),
        "change": quoted(change_name(part.change)) if part.change else "",
    }


def _with_range(estimate: Estimate, digits: int) -> str:
    value, low, high = (signed(each, digits) for each in estimate)
    return f"{value} ({span(low, high)})"


def _side(measure: Measure, side: Side) -> str:
    if measure is Measure.LONGER_WINS:
        moves = number(side.estimate.value)
        return ngettext(
            "{moves} in {count} win", "{moves} in {count} wins", side.games, moves=moves
        )
    share = percent(side.estimate.value)
    return ngettext("{share} in {count} game", "{share} in {count} games", side.games, share=share)


def _result(measure: Measure, estimate: Estimate) -> str:
    if measure in _SHARES:
        return share_text(estimate)
    if measure in _DIGITS_OF_MOVES:
        return _with_range(estimate, _DIGITS_OF_MOVES[measure])
    return gap_text(estimate)


def in_full(part: ClaimPart) -> str:
    subject = gettext(_SUBJECTS[part.measure], **_names(part))
    if part.estimate is None:
        return gettext("{subject}: not measured, or too few games.", subject=subject)
    values = {
        "subject": subject,
        "result": _result(part.measure, part.estimate),
        "player": introduction(part.player).name if part.player else gettext("The solver"),
    }
    if part.luck_taken_out:
        values["player"] = gettext("{player}, with the luck taken out", player=values["player"])
    if part.sides:
        first, second = (_side(part.measure, side) for side in part.sides)
        return gettext(
            "{subject}: {first} against {second}, a difference of {result}. {player}.",
            first=first,
            second=second,
            **values,
        )
    return ngettext(
        "{subject}: {result}. {player}, {count} deal.",
        "{subject}: {result}. {player}, {count} deals.",
        part.deals,
        **values,
    )


def _two_games(part: ClaimPart, gap: Estimate) -> str:
    names = _names(part)
    if gap.value < 0:
        names = {"game": names["rival"], "rival": names["game"]}
    if part.measure is Measure.LONGER_WINS:
        return ngettext(
            "A win takes about {count} more move in {game} than in {rival}.",
            "A win takes about {count} more moves in {game} than in {rival}.",
            round(abs(gap.value)),
            **names,
        )
    if part.measure is Measure.MORE_GROUP_MOVES:
        return ngettext(
            "About {count} more move in a hundred carries a group in {game} than in {rival}.",
            "About {count} more moves in a hundred carry a group in {game} than in {rival}.",
            in_a_hundred(gap),
            **names,
        )
    return ngettext(
        "The same player wins about {count} more deal in a hundred in {game} than in {rival}.",
        "The same player wins about {count} more deals in a hundred in {game} than in {rival}.",
        in_a_hundred(gap),
        **names,
    )


def _needing_skill(part: ClaimPart, _: Estimate) -> str:
    own, other = (whole_percent(side.estimate.value) for side in part.sides or ())
    return gettext(
        "Skill turns a loss into a win in {own} of deals in {game}, against {other} in {rival}.",
        own=own,
        other=other,
        **_names(part),
    )


def _mixed_runs(part: ClaimPart, gap: Estimate) -> str:
    if part.verdict is ClaimVerdict.HOLDS:
        return ngettext(
            "Letting mixed runs move adds about {count} more win in a hundred deals than any "
            "other house rule.",
            "Letting mixed runs move adds about {count} more wins in a hundred deals than any "
            "other house rule.",
            in_a_hundred(gap),
        )
    return ngettext(
        "The rule {change} adds about {count} more win in a hundred deals than mixed runs do.",
        "The rule {change} adds about {count} more wins in a hundred deals than mixed runs do.",
        in_a_hundred(gap),
        **_names(part),
    )


def _mobility(part: ClaimPart, slope: Estimate) -> str:
    moves = max(round(10 * abs(slope.value)), 1)
    if slope.value > 0:
        return ngettext(
            "In {game}, with ten more cards face up there is about {count} more legal move.",
            "In {game}, with ten more cards face up there are about {count} more legal moves.",
            moves,
            **_names(part),
        )
    return ngettext(
        "In {game}, with ten more cards face up there is about {count} legal move fewer.",
        "In {game}, with ten more cards face up there are about {count} fewer legal moves.",
        moves,
        **_names(part),
    )


def _dealing_last(part: ClaimPart, gap: Estimate) -> str:
    if part.verdict is ClaimVerdict.HOLDS:
        return gettext("Putting off each deal from the stock as long as possible did no harm.")
    return ngettext(
        "In {game}, putting off each deal as long as possible costs about {count} win in a "
        "hundred deals.",
        "In {game}, putting off each deal as long as possible costs about {count} wins in a "
        "hundred deals.",
        in_a_hundred(gap),
        **_names(part),
    )


def _one_change(part: ClaimPart, gap: Estimate) -> str:
    if part.verdict is ClaimVerdict.FAILS or part.change is None:
        return gettext("No such change makes that much difference.")
    return gain_sentence(change_in_prose(part.change), gap)


def _lost_deal(part: ClaimPart) -> str:
    if part.example:
        return gettext(
            "For one, deal {deal} of {game} cannot be won, however it is played.",
            deal=part.example,
            **_names(part),
        )
    return ngettext(
        "In {game} we tried {count} deal, and did not prove it impossible.",
        "In {game} we tried {count} deals, and proved none impossible.",
        part.deals,
        **_names(part),
    )


_DECIDED = {
    Measure.MORE_WINS: _two_games,
    Measure.MORE_GROUP_MOVES: _two_games,
    Measure.LONGER_WINS: _two_games,
    Measure.MORE_NEED_SKILL: _needing_skill,
    Measure.MIXED_RUNS_AGAINST_CHANGE: _mixed_runs,
    Measure.MOVES_A_FACE_UP_CARD: _mobility,
    Measure.GAIN_OF_DEALING_LAST: _dealing_last,
    Measure.GAIN_OF_CHANGE: _one_change,
}


def _share_sentence(part: ClaimPart, share: Estimate) -> str:
    if part.player is None:
        sentence = winnable_sentence(share, part.deals)
    elif part.luck_taken_out:
        sentence = ngettext(
            "The {player} can expect to win {share}, judging by {count} deal.",
            "The {player} can expect to win {share}, judging by {count} deals.",
            part.deals,
            player=player_name(part.player),
            share=whole_percent(share.value),
        )
    else:
        sentence = ngettext(
            "The {player} won {share} of {count} deal.",
            "The {player} won {share} of {count} deals.",
            part.deals,
            player=player_name(part.player),
            share=whole_percent(share.value),
        )
    if part.verdict is not ClaimVerdict.OPEN:
        return sentence
    ends = {"low": whole_percent(share.low), "high": whole_percent(share.high)}
    doubt = gettext("The true share may be anywhere from {low} to {high}.", **ends)
    return f"{sentence} {doubt}"


def _unsettled(part: ClaimPart) -> str:
    if part.measure is Measure.MIXED_RUNS_AGAINST_CHANGE:
        return ngettext(
            "On {count} deal we cannot say which helps more: mixed runs, or the rule {change}.",
            "On {count} deals we cannot say which helps more: mixed runs, or the rule {change}.",
            part.deals,
            **_names(part),
        )
    return ngettext(
        "{count} deal is too few to settle it.",
        "{count} deals are too few to settle it.",
        part.deals,
    )


def in_short(part: ClaimPart, verdict: ClaimVerdict) -> str:
    """`verdict` is that of the whole claim."""
    if verdict is ClaimVerdict.NOT_MEASURED:
        return gettext("These results hold nothing that tests it.")
    if part.verdict is not verdict:
        return gettext("These results test only a part of it.")
    if part.measure is Measure.UNWINNABLE:
        return _lost_deal(part)
    if part.estimate and part.measure in _SHARES:
        return _share_sentence(part, part.estimate)
    if verdict is ClaimVerdict.OPEN or part.estimate is None:
        return _unsettled(part)
    return _DECIDED[part.measure](part, part.estimate)
