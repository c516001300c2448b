"""What people say, each claim tested by a criterion that was fixed before the data.

Claims rest on the built-in players and on fair shuffles. Where a claim has several parts, their
intervals are widened to hold all together. The interval that is shown is the one that decides.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.terms import UNWINNABLE
from pauchok.engine.game.variants import Game
from pauchok.engine.statistics.intervals import (
    ALPHA,
    Estimate,
    independent_difference,
    mean_interval,
    ratio_interval,
)
from pauchok.engine.storage.populations import FAIR
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.changes import Change, changed_games, switched_games
from pauchok.engine.studies.difficulty.contrasts import (
    LEAST_GAMES,
    ClaimVerdict,
    Trial,
    combined,
    is_far_from_zero,
    is_positive,
    mean_gain,
    widened,
    within,
)
from pauchok.engine.studies.difficulty.design import SPIDERETTES, SPIDERS, SPIDIKE, TEST_PLAYER
from pauchok.engine.studies.difficulty.evidence import Evidence, PlayerScore, Share, VerdictCounts
from pauchok.engine.studies.difficulty.mobility import MOBILITY, mobility_slope

_ANOTHER_GAME = 0.15  # the change in win rate that claim 11 asks for
_LEAST_WINS = 5  # for the length of a won game
_GOOD_PLAYERS = (design.PLANNER, design.EXPERT)


class Saying(Enum):
    """The values are the claims' numbers."""

    ONE_SUIT_IS_WINNABLE = "1a"
    ONE_SUIT_IS_WON = "1b"
    HALF_ARE_WINNABLE = "2a"
    HALF_ARE_WON = "2b"
    FOUR_SUITS_ARE_HARDEST = "3a"
    FEWER_GROUP_MOVES = "3b"
    SPIDERETTE_CAN_BE_LOST = "4"
    SPIDIKE_CAN_BE_LOST = "5"
    SHORTER_THAN_SPIDER = "6a"
    EASIER_THAN_SPIDER = "6b"
    SPIDIKE_IS_EASIER = "7"
    RUNS_MAKE_SPIDIKE_HARD = "8"
    FACE_UP_MEANS_MOVES = "9"
    MOVE_BEATS_DEAL = "10"
    ONE_RULE_CHANGES_ALL = "11"
    MORE_INTERESTING_THAN_KLONDIKE = "12a"
    MORE_INTERESTING_THAN_BY_THREES = "12b"


class Measure(Enum):
    WINNABLE = auto()
    WINS = auto()
    WINS_WITH_UNDO = auto()
    UNWINNABLE = auto()
    MORE_WINS = auto()  # these four set `game` against `rival`
    MORE_GROUP_MOVES = auto()
    LONGER_WINS = auto()
    MORE_NEED_SKILL = auto()
    MIXED_RUNS_AGAINST_CHANGE = auto()
    MOVES_A_FACE_UP_CARD = auto()
    GAIN_OF_DEALING_LAST = auto()
    GAIN_OF_CHANGE = auto()


class Side(NamedTuple):
    """A measure in one of the two games that a part compares."""

    estimate: Estimate
    games: int


class ClaimPart(NamedTuple):
    """One thing that must be measured for a claim. Where it was not, it has no estimate."""

    measure: Measure
    game: Game
    verdict: ClaimVerdict = ClaimVerdict.NOT_MEASURED
    estimate: Estimate | None = None
    deals: int = 0
    player: str | None = None
    rival: Game | None = None
    sides: tuple[Side, Side] | None = None  # in `game` and in `rival`
    change: Change | None = None
    example: str | None = None  # a deal
    luck_taken_out: bool = False


class TestedClaim(NamedTuple):
    saying: Saying
    verdict: ClaimVerdict
    parts: Sequence[ClaimPart]
    asides: Sequence[ClaimPart] = ()  # shown beside it; they decide nothing
    left_out: Sequence[Game] = ()  # games that it is also about, but the report is not

    @property
    def is_widened(self) -> bool:
        """A proof needs no interval."""
        return len(self.parts) > 1 and self.parts[0].measure is not Measure.UNWINNABLE

    @property
    def deciding_part(self) -> ClaimPart:
        """Of the parts with the claim's verdict: the narrowest if all agree, else the widest."""
        alike = [part for part in self.parts if part.verdict is self.verdict] or self.parts
        pick = min if self.verdict is ClaimVerdict.HOLDS and len(alike) == len(self.parts) else max
        return pick(alike, key=lambda part: abs(part.estimate.value) if part.estimate else 0)


class GameLength(NamedTuple):
    game: Game
    player: str
    moves: Estimate


def _win_rate(rows: pd.DataFrame) -> Side | None:
    return Side(Share.won_in(rows).estimate, len(rows)) if len(rows) else None


def _group_share(rows: pd.DataFrame) -> Side | None:
    """The share of moves that carry more than one card."""
    moves = rows["move_count"].to_numpy()
    if (moves > 0).sum() < LEAST_GAMES:
        return None
    return Side(ratio_interval(rows["group_moves"].to_numpy(), moves), len(rows))


def _moves_to_win(rows: pd.DataFrame) -> Side | None:
    moves = rows.loc[rows["won"], "move_count"].to_numpy()
    return Side(mean_interval(moves), len(moves)) if len(moves) >= _LEAST_WINS else None


_SIDES = {
    Measure.MORE_WINS: _win_rate,
    Measure.MORE_GROUP_MOVES: _group_share,
    Measure.LONGER_WINS: _moves_to_win,
}


def _of_all(
    saying: Saying,
    parts: Sequence[ClaimPart],
    asides: Sequence[ClaimPart] = (),
    left_out: Sequence[Game] = (),
) -> TestedClaim:
    verdict = combined((part.verdict for part in parts), ClaimVerdict.FAILS)
    return TestedClaim(saying, verdict, parts, asides, left_out)


def _built_in(evidence: Evidence, game: Game) -> list[PlayerScore]:
    """The honest ones that played it with any skill, the strongest first."""
    skilled = (design.GREEDY, *_GOOD_PLAYERS)
    return [score for score in evidence.strongest_first(game) if score.role in skilled]


def _exceeds(
    evidence: Evidence, measure: Measure, game: Game, rival: Game, parts: int
) -> ClaimPart:
    """Is the measure higher in one game than in another, for one and the same player?"""
    part = ClaimPart(measure, game, rival=rival)
    for role in [TEST_PLAYER, *(score.role for score in _built_in(evidence, game))]:
        own, other = evidence.played(game, role), evidence.played(rival, role)
        if deals := min(len(own), len(other)):
            part = part._replace(verdict=ClaimVerdict.OPEN, deals=deals, player=role)
        if (first := _SIDES[measure](own)) and (second := _SIDES[measure](other)):
            gap = widened(independent_difference(first.estimate, second.estimate), parts)
            return part._replace(verdict=is_positive(gap), estimate=gap, sides=(first, second))
    return part


def _paired(
    part: ClaimPart, trial: Trial, parts: int, test: Callable[[Estimate], ClaimVerdict]
) -> ClaimPart:
    if not len(gains := trial.gains):
        return part
    gain = mean_gain(gains, ALPHA / parts)
    return part._replace(verdict=test(gain), estimate=gain, deals=len(gains), player=TEST_PLAYER)


def _comes_out(
    evidence: Evidence, game: Game, sayings: tuple[Saying, Saying], low: float, high: float
) -> Iterator[TestedClaim]:
    """Such a claim may mean that a deal can be won, or that a good player wins it."""

    def wins(measure: Measure, score: PlayerScore) -> ClaimPart:
        verdict, deals = within(score.rate, low, high), score.wins.total
        part = ClaimPart(measure, game, verdict, score.rate, deals, score.role)
        return part._replace(luck_taken_out=score.adjusted is not None)

    winnable = ClaimPart(Measure.WINNABLE, game)
    if (solved := VerdictCounts.of(evidence.solved(game))).deals:
        verdict = within(solved.estimate, low, high)
        winnable = ClaimPart(Measure.WINNABLE, game, verdict, solved.estimate, solved.deals)
    good = [score for score in _built_in(evidence, game) if score.role in _GOOD_PLAYERS]
    won = wins(Measure.WINS, good[0]) if good else ClaimPart(Measure.WINS, game)
    with_undo = [
        wins(Measure.WINS_WITH_UNDO, score)
        for score in evidence.ladder(game)
        if score.role in (design.ROUND_UNDOER, design.RESTARTER)
    ]
    yield _of_all(sayings[0], [winnable])
    yield _of_all(sayings[1], [won], with_undo)


def _some_are_lost(evidence: Evidence, game: Game) -> ClaimPart:
    """Deals that were all won cannot show that no other deal is lost."""
    solved = evidence.solved(game)
    if not len(solved):
        return ClaimPart(Measure.UNWINNABLE, game)
    lost = solved.index[solved["verdict"] == UNWINNABLE]
    share = Share(len(lost), len(solved)).estimate
    part = ClaimPart(Measure.UNWINNABLE, game, ClaimVerdict.OPEN, share, len(solved))
    return part._replace(verdict=ClaimVerdict.HOLDS, example=str(lost[0])) if len(lost) else part


def _moves_rise(evidence: Evidence, game: Game, parts: int) -> ClaimPart:
    rows = evidence.rows(MOBILITY, game, TEST_PLAYER)
    if not len(rows):
        return ClaimPart(Measure.MOVES_A_FACE_UP_CARD, game)
    if slope := mobility_slope(rows):
        slope = widened(slope, parts)
    verdict = is_positive(slope) if slope else ClaimVerdict.OPEN
    return ClaimPart(Measure.MOVES_A_FACE_UP_CARD, game, verdict, slope, len(rows), TEST_PLAYER)


def _of_spiderette(evidence: Evidence) -> Iterator[TestedClaim]:
    games = [game for game in SPIDERETTES.values() if game in evidence.games]
    left_out = [game for game in SPIDERETTES.values() if game not in games]
    one, two, four = SPIDERETTES.values()
    if one in games:
        sayings = Saying.ONE_SUIT_IS_WINNABLE, Saying.ONE_SUIT_IS_WON
        yield from _comes_out(evidence, one, sayings, 0.9, 1)
    if two in games:
        sayings = Saying.HALF_ARE_WINNABLE, Saying.HALF_ARE_WON
        yield from _comes_out(evidence, two, sayings, 0.4, 0.6)
    if not games:
        return

    def compared(saying: Saying, measure: Measure, pairs: list[tuple[Game, Game]]) -> TestedClaim:
        parts = [_exceeds(evidence, measure, *pair, len(pairs)) for pair in pairs]
        return _of_all(saying, parts, left_out=left_out)

    if four in games and (with_four := [(game, four) for game in games if game != four]):
        yield compared(Saying.FOUR_SUITS_ARE_HARDEST, Measure.MORE_WINS, with_four)
        yield compared(Saying.FEWER_GROUP_MOVES, Measure.MORE_GROUP_MOVES, with_four)
    with_spider = [(game, SPIDERS[game.suits]) for game in games]
    spider_first = [(spider, game) for game, spider in with_spider]
    yield compared(Saying.SHORTER_THAN_SPIDER, Measure.LONGER_WINS, spider_first)
    yield compared(Saying.EASIER_THAN_SPIDER, Measure.MORE_WINS, with_spider)
    lost = [_some_are_lost(evidence, game) for game in games]
    yield _of_all(Saying.SPIDERETTE_CAN_BE_LOST, lost, left_out=left_out)
    slopes = [_moves_rise(evidence, game, len(games)) for game in games]
    yield _of_all(Saying.FACE_UP_MEANS_MOVES, slopes, left_out=left_out)


def _mixed_runs_gain_most(evidence: Evidence) -> TestedClaim:
    rows = {
        each: evidence.played(game, TEST_PLAYER) for each, game in switched_games(SPIDIKE).items()
    }
    mixed = rows.pop(Change.GROUPS_ANY_SUIT)
    parts = [
        _paired(
            ClaimPart(Measure.MIXED_RUNS_AGAINST_CHANGE, SPIDIKE, change=change),
            Trial(mixed, other),
            len(rows),
            is_positive,
        )
        for change, other in rows.items()
    ]
    return _of_all(Saying.RUNS_MAKE_SPIDIKE_HARD, parts)


def _one_rule_changes_all(evidence: Evidence) -> TestedClaim:
    games = {c: game for c, game in changed_games(SPIDIKE).items() if c.key in ("build", "groups")}
    parts = [
        _paired(
            ClaimPart(Measure.GAIN_OF_CHANGE, SPIDIKE, change=change),
            Trial(evidence.played(game, TEST_PLAYER), evidence.played(SPIDIKE, TEST_PLAYER)),
            len(games),
            lambda gain: is_far_from_zero(gain, _ANOTHER_GAME),
        )
        for change, game in games.items()
    ]
    verdict = combined((part.verdict for part in parts), ClaimVerdict.HOLDS)
    return TestedClaim(Saying.ONE_RULE_CHANGES_ALL, verdict, parts)


def _needing_skill(evidence: Evidence, game: Game) -> Side | None:
    """The share of deals that `greedy` lost and `expert` won."""
    gains = Trial(evidence.played(game, design.EXPERT), evidence.played(game, design.GREEDY)).gains
    share = Share(int((gains > 0).sum()), len(gains))
    return Side(share.estimate, share.total) if share.total else None


def _more_interesting(evidence: Evidence, saying: Saying, klondike: Game) -> TestedClaim:
    part = ClaimPart(Measure.MORE_NEED_SKILL, SPIDIKE, rival=klondike)
    own, other = _needing_skill(evidence, SPIDIKE), _needing_skill(evidence, klondike)
    if own and other:
        gap = independent_difference(own.estimate, other.estimate)
        part = part._replace(verdict=is_positive(gap), estimate=gap, sides=(own, other))
        part = part._replace(deals=min(own.games, other.games), player=design.EXPERT)
    return _of_all(saying, [part])


def _of_spidike(evidence: Evidence) -> Iterator[TestedClaim]:
    if SPIDIKE not in evidence.games:
        return
    yield _of_all(Saying.SPIDIKE_CAN_BE_LOST, [_some_are_lost(evidence, SPIDIKE)])
    *others, four = (_exceeds(evidence, Measure.MORE_WINS, SPIDIKE, s, 1) for s in SPIDERS.values())
    yield _of_all(Saying.SPIDIKE_IS_EASIER, [four], [part for part in others if part.estimate])
    yield _mixed_runs_gain_most(evidence)
    yield _one_rule_changes_all(evidence)
    yield _more_interesting(evidence, Saying.MORE_INTERESTING_THAN_KLONDIKE, design.KLONDIKES[1])
    yield _more_interesting(evidence, Saying.MORE_INTERESTING_THAN_BY_THREES, design.KLONDIKES[3])


def _of_both(evidence: Evidence) -> Iterator[TestedClaim]:
    games = [game for game in design.MAIN_GAMES if game in evidence.games]
    parts = [
        _paired(
            ClaimPart(Measure.GAIN_OF_DEALING_LAST, game),
            Trial(evidence.played(game, design.DEALS_LAST), evidence.played(game, TEST_PLAYER)),
            len(games),
            lambda gain: within(gain, 0),
        )
        for game in games
    ]
    if games:
        left_out = [game for game in design.MAIN_GAMES if game not in games]
        yield _of_all(Saying.MOVE_BEATS_DEAL, parts, left_out=left_out)


def claims(evidence: Evidence) -> list[TestedClaim]:
    """Those that are about the report's games, in the order of their numbers."""
    if evidence.population != FAIR:
        return []
    found = [*_of_spiderette(evidence), *_of_spidike(evidence), *_of_both(evidence)]
    return sorted(found, key=lambda claim: list(Saying).index(claim.saying))


def game_lengths(evidence: Evidence) -> list[GameLength]:
    """Of the games that people give a time for."""
    if evidence.population != FAIR:
        return []
    timed = [game for game in (SPIDERETTES[2], SPIDERETTES[4], SPIDIKE) if game in evidence.games]
    return [
        GameLength(game, score.role, moves.estimate)
        for game in timed
        for score in _built_in(evidence, game)[:1]
        if (moves := _moves_to_win(evidence.played(game, score.role)))
    ]
