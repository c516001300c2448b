"""Section 2: what people say, each claim tested by a criterion fixed before the data."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.terms import UNDO, UNKNOWN, UNWINNABLE
from pauchok.engine.game.variants import SUIT_COUNTS, Game
from pauchok.engine.running.frames import by_game, records
from pauchok.engine.statistics.intervals import Estimate, independent_difference
from pauchok.engine.studies.difficulty import measures
from pauchok.engine.studies.difficulty.design import DEALS_LAST, PROBE, Evidence, switched_games
from pauchok.reports.page.judging import (
    FAILS,
    HOLDS,
    OPEN,
    Claim,
    Finding,
    is_positive,
    not_measured,
    within,
)
from pauchok.reports.page.pieces import PageTable, Section, gap_text, interval_columns, share_text
from pauchok.reports.wording import counted, signed

SPIDERETTES = {suits: Game.of("spiderette", suits) for suits in SUIT_COUNTS}
SPIDERS = {suits: Game.of("spider", suits) for suits in SUIT_COUNTS}
SPIDIKE = Game.of("spidike", 4)
SAID_TO_LAST = {
    SPIDERETTES[2]: "10–15 minutes",
    SPIDERETTES[4]: "half an hour",
    SPIDIKE: "7–15 minutes",
}


class Measure(NamedTuple):
    name: str
    of: Callable[[pd.DataFrame], Estimate | None]
    text: Callable[[Estimate], str]


WINS = Measure("deals won", measures.win_rate, share_text)
GROUPS = Measure(
    "moves that carry a group",
    lambda rows: measures.ratio_of_sums(
        rows["group_moves"].to_numpy(), rows["move_count"].to_numpy()
    ),
    share_text,
)
LENGTH = Measure(
    "moves in a won game",
    measures.moves_to_win,
    lambda e: f"{e.value:.0f} ({e.low:.0f}–{e.high:.0f})",
)


def _exceeds(evidence: Evidence, measure: Measure, more: Game, less: Game) -> Finding:
    """Is the measure higher in one game than in another, for one and the same player?"""
    for player in [PROBE, *reversed(evidence.honest_players(more))]:
        rows = [evidence.played(game, player) for game in (more, less)]
        if (
            all(map(len, rows))
            and (first := measure.of(rows[0]))
            and (second := measure.of(rows[1]))
        ):
            text = (
                f"{measure.name.capitalize()}: {measure.text(first)} in {more.title}, against "
                f"{measure.text(second)} in {less.title} ({player}; {len(rows[0]):,} and "
                f"{len(rows[1]):,} deals)."
            )
            return Finding(text, is_positive(independent_difference(first, second)))
    return not_measured(f"{measure.name} in {more.title} and {less.title}")


def _comes_out(
    evidence: Evidence, number: int, saying: str, low: float, high: float
) -> Iterator[Claim]:
    game = SPIDERETTES[number]
    criterion = f"at least {low:.0%}" if high == 1 else f"{100 * low:.0f}–{high:.0%}"
    solved, findings = evidence.solved(game), [not_measured(f"the winnable share of {game.title}")]
    if len(solved):
        share = measures.ceiling(solved)
        text = (
            f"With every card known, {share_text(share)} of {counted(len(solved), 'deal')} can "
            "be won."
        )
        findings = [Finding(text, within(share, low, high))]
    yield Claim(f"{number}a", f"{saying} Read as: it can be won.", criterion, findings)

    def wins(player: str) -> Finding:
        rows = evidence.played(game, player)
        rate = measures.win_rate(rows)
        return Finding(
            f"{player} wins {share_text(rate)} of {counted(len(rows), 'deal')}.",
            within(rate, low, high),
        )

    good = [
        player
        for player in evidence.honest_players(game)
        if player.split(":")[0] not in ("random", "greedy")
    ]
    undoers = [p for p in evidence.ladder if (evidence.played(game, p)["mode"] == UNDO).any()]
    findings = [wins(good[-1]) if good else not_measured(f"a good player in {game.title}")]
    asides = tuple(f"With undo, {wins(player).text}" for player in undoers)
    yield Claim(
        f"{number}b", f"{saying} Read as: a good player wins it.", criterion, findings, asides
    )


def _some_are_lost(evidence: Evidence, game: Game) -> Finding:
    """Deals that were all won cannot show that no other deal is lost."""
    solved = evidence.solved(game)
    if not len(solved):
        return not_measured(f"the solver on {game.title}")
    lost = records(solved[solved["verdict"] == UNWINNABLE])
    unknown = (solved["verdict"] == UNKNOWN).sum()
    example = f", such as deal {lost[0]['deal'] or lost[0]['label']}" if lost else ""
    text = (
        f"{game.title}: {len(lost):,} of {len(solved):,} proved unwinnable{example}; "
        f"{unknown:,} left open."
    )
    return Finding(text, bool(lost) or None)


def _mixed_runs_gain_most(evidence: Evidence) -> list[Finding]:
    rows = {flag: evidence.played(game, PROBE) for flag, game in switched_games(SPIDIKE).items()}
    mixed, findings = rows.pop("mixed-runs"), []
    for flag, other in rows.items():
        if found := measures.paired_gap(mixed, other):
            text = (
                f"mixed-runs against {flag}: {gap_text(found[0])} ({PROBE}; "
                f"{counted(found[1], 'deal')})."
            )
            findings.append(Finding(text, is_positive(found[0])))
        else:
            findings.append(not_measured(f"Spidike with mixed-runs and with {flag}"))
    return findings


def _moves_rise(evidence: Evidence) -> list[Finding]:
    findings = []
    for game, steps in by_game(evidence.mobility) if evidence.mobility is not None else ():
        if game.variant.face_down and (slope := measures.mobility_slope(steps)):
            text = (
                f"{game.title}: {signed(slope.value, 2)} legal moves ({signed(slope.low, 2)} to "
                f"{signed(slope.high, 2)}) for each further face-up card ({PROBE}; "
                f"{steps['play'].nunique():,} games)."
            )
            findings.append(Finding(text, is_positive(slope)))
    return findings or [not_measured("legal moves along played games")]


def _never_dealing_does_no_worse(evidence: Evidence) -> list[Finding]:
    findings = []
    for game in evidence.games:
        if found := measures.paired_gap(
            evidence.played(game, DEALS_LAST), evidence.played(game, PROBE)
        ):
            text = (
                f"{game.title}: dealing last makes {gap_text(found[0])} on "
                f"{counted(found[1], 'deal')}."
            )
            findings.append(Finding(text, within(found[0], 0)))
    return findings or [not_measured("a player that deals last")]


def _claims(evidence: Evidence) -> Iterator[Claim]:
    yield from _comes_out(evidence, 1, "One-suit Spiderette comes out almost always.", 0.9, 1)
    yield from _comes_out(
        evidence, 2, "Two-suit Spiderette comes out about half the time.", 0.4, 0.6
    )
    yield Claim(
        "3",
        "Four suits is the hardest, and groups can rarely be moved.",
        "the lowest win rate, and the lowest share of moves that carry a group",
        [
            _exceeds(evidence, m, SPIDERETTES[suits], SPIDERETTES[4])
            for m in (WINS, GROUPS)
            for suits in (1, 2)
        ],
    )
    lost = [_some_are_lost(evidence, game) for game in SPIDERETTES.values()]
    yield Claim(
        "4",
        "Not every Spiderette deal can be won.",
        "a deal proved unwinnable, for each suit count",
        lost,
    )
    yield Claim(
        "5",
        "Not every Spidike deal can be won.",
        "a deal proved unwinnable",
        [_some_are_lost(evidence, SPIDIKE)],
    )
    yield Claim(
        "6",
        "Spiderette is shorter and easier than two-deck Spider.",
        "fewer moves in won games and more wins, for each suit count",
        [_exceeds(evidence, LENGTH, SPIDERS[suits], SPIDERETTES[suits]) for suits in SUIT_COUNTS]
        + [_exceeds(evidence, WINS, SPIDERETTES[suits], SPIDERS[suits]) for suits in SUIT_COUNTS],
    )
    *others, four = (_exceeds(evidence, WINS, SPIDIKE, spider) for spider in SPIDERS.values())
    yield Claim(
        "7",
        "Spidike is easier than two-deck Spider.",
        "more wins than four-suit Spider",
        [four],
        tuple(finding.text for finding in others if not finding.text.startswith("Not measured")),
    )
    yield Claim(
        "8",
        "Moving only one-suit runs is what makes Spidike hard.",
        "mixed-runs gains more than any other house rule",
        _mixed_runs_gain_most(evidence),
    )
    yield Claim(
        "9",
        "More face-up cards mean more moves.",
        "legal moves rise with face-up cards, within a round",
        _moves_rise(evidence),
        ("Positions are compared within one round, and with as many cards removed.",),
    )
    yield Claim(
        "10",
        "A move on the table always beats a deal.",
        "a player that never deals while it can reach a new position does no worse",
        _never_dealing_does_no_worse(evidence),
        (
            f"{DEALS_LAST} deals only when no move is left that it could not take back. It is "
            f"set against {PROBE}.",
        ),
    )


def _lengths(evidence: Evidence) -> PageTable:
    shown, data = [], []
    for game, said in SAID_TO_LAST.items():
        for player in evidence.honest_players(game)[-1:]:
            if moves := LENGTH.of(evidence.played(game, player)):
                about = {"game": game.title, "said to last": said, "player": player}
                shown.append(about | {LENGTH.name: LENGTH.text(moves)})
                named = {"said_to_last": said, "player": player}
                data.append(game.identity | named | interval_columns("moves", moves))
    return PageTable(shown, pd.DataFrame(data))


def claims(evidence: Evidence) -> Section:
    tested = list(_claims(evidence))
    holding, failing, open_claims = (
        sum(c.verdict == v for c in tested) for v in (HOLDS, FAILS, OPEN)
    )
    data = [
        (
            c.number,
            c.saying,
            c.criterion,
            " ".join([*(f.text for f in c.findings), *c.asides]),
            c.verdict,
        )
        for c in tested
    ]
    table = pd.DataFrame(data, columns=["claim", "saying", "criterion", "measurement", "verdict"])
    return Section(
        "claims",
        "What people say, tested",
        [
            f"Of {len(tested)} tests, the saying holds in {holding} and does not hold in "
            f"{failing}; in {open_claims} there are too few deals to tell."
        ],
        tables={"claims": PageTable([], table), "game-lengths": _lengths(evidence)},
        details={"claims": tested},
    )
