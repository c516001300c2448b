"""The study on made-up rows, where the right answer is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pauchok.engine.game.variants import Game
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.statistics.luck import adjusted_rate
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.answer import answer
from pauchok.engine.studies.difficulty.changes import Change, changed_games
from pauchok.engine.studies.difficulty.claims import claims
from pauchok.engine.studies.difficulty.contrasts import (
    SECTION_ALPHA,
    ClaimVerdict,
    Trial,
    rank_options,
    within,
)
from pauchok.engine.studies.difficulty.design import (
    SPIDERETTES,
    SPIDERS,
    SPIDIKE,
    TEST_PLAYER,
    CommonTip,
)
from pauchok.engine.studies.difficulty.effects import tips
from pauchok.engine.studies.difficulty.luck import DealKind, luck
from pauchok.engine.studies.difficulty.plan import deals_for_headline
from pauchok.engine.studies.grade.panel import HASTY_PANEL
from tests.reports.made_up import MadeUpResults, first

HOLDS, FAILS, OPEN, NOT_MEASURED = ClaimVerdict
ONE, TWO, FOUR = SPIDERETTES.values()


def test_a_verdict_needs_the_whole_interval_on_one_side():
    intervals = [Estimate(0.5, 0.41, 0.59), Estimate(0.45, 0.39, 0.5), Estimate(0.65, 0.61, 0.7)]
    assert [within(each, 0.4, 0.6) for each in intervals] == [HOLDS, OPEN, FAILS]


@pytest.mark.parametrize(
    ("wins", "deals", "expected"),
    [(980, 1000, (HOLDS, FAILS)), (500, 1000, (FAILS, HOLDS)), (8, 10, (OPEN, OPEN))],
)
def test_a_good_players_score_decides_whether_a_game_comes_out(wins, deals, expected):
    folder = MadeUpResults(ONE, TWO)
    for game in folder.games:
        folder.played(game, "planner", first(wins, deals))
    assert (folder.verdicts["1b"], folder.verdicts["2b"]) == expected
    assert folder.verdicts["1a"] is NOT_MEASURED


def test_each_half_of_a_double_claim_has_its_own_verdict():
    folder = MadeUpResults(TWO, FOUR)
    folder.played(TWO, TEST_PLAYER, first(300), group_moves=np.arange(1000) % 7)
    folder.played(FOUR, TEST_PLAYER, first(80), group_moves=20)
    for suits in (2, 4):
        folder.played(SPIDERS[suits], TEST_PLAYER, first(700), move_count=200 + np.arange(1000) % 9)
    found = folder.verdicts
    assert [found[number] for number in ("3a", "3b", "6a", "6b")] == [HOLDS, FAILS, HOLDS, FAILS]


@pytest.mark.parametrize(
    ("verdict", "expected"), [("unwinnable", HOLDS), ("unknown", OPEN), ("winnable", OPEN)]
)
def test_only_a_proof_shows_that_a_deal_cannot_be_won(verdict, expected):
    assert MadeUpResults(SPIDIKE).solved(SPIDIKE, [verdict] * 50).verdicts["5"] is expected


@pytest.mark.parametrize(("slope", "expected"), [(1, HOLDS), (-1, FAILS), (0, OPEN)])
def test_claim_9_follows_the_moves_within_a_round(slope, expected):
    """Later rounds have more cards and far fewer moves, which must not count."""
    rng = np.random.default_rng(1)
    deals_left = np.repeat([1, 0], 10)
    face_up = 20 - 10 * deals_left + rng.integers(0, 6, (40, 20))
    legal = 50 + 40 * deals_left + slope * face_up + rng.integers(0, 3, (40, 20))
    steps = {"face_up": face_up.tolist(), "legal_moves": legal.tolist()}
    steps |= {"deals_left": [list(deals_left)] * 40, "removed": [[0] * 20] * 40}
    folder = MadeUpResults(TWO).add(
        "mobility", TWO, PlayerRecord(TEST_PLAYER, "planner", "honest"), steps
    )
    assert folder.verdicts["9"] is expected


@pytest.mark.parametrize(("wins", "expected"), [(400, HOLDS), (200, FAILS), (299, OPEN)])
def test_the_claim_about_dealing_follows_its_two_players(wins, expected):
    folder = (
        MadeUpResults(TWO)
        .played(TWO, TEST_PLAYER, first(300))
        .played(TWO, design.DEALS_LAST, first(wins))
    )
    assert folder.verdicts["10"] is expected


@pytest.mark.parametrize(
    ("change", "wins", "claim_8", "claim_11"),
    [
        (Change.GROUPS_ANY_SUIT, 800, HOLDS, HOLDS),
        (Change.ANY_CARD_FILLS, 800, FAILS, FAILS),
        (Change.BUILD_SAME_SUIT, 100, OPEN, HOLDS),
        (Change.BUILD_SAME_SUIT, 350, OPEN, OPEN),
    ],
)
def test_the_claims_about_spidikes_rules_follow_its_changes(change, wins, claim_8, claim_11):
    folder = MadeUpResults(SPIDIKE).played(SPIDIKE, TEST_PLAYER, first(500))
    for each, game in changed_games(SPIDIKE).items():
        folder.played(game, TEST_PLAYER, first(wins if each is change else 500))
    assert (folder.verdicts["8"], folder.verdicts["11"]) == (claim_8, claim_11)


@pytest.mark.parametrize("lead", range(2, 10))
def test_a_claim_is_open_only_if_the_interval_that_it_shows_includes_zero(lead):
    folder = MadeUpResults(SPIDIKE)
    wins = {Change.GROUPS_ANY_SUIT: 800, Change.ANY_CARD_FILLS: 800 + lead}
    for change, game in changed_games(SPIDIKE).items():
        folder.played(game, TEST_PLAYER, first(wins.get(change, 500)))
    (claim,) = (each for each in claims(folder.evidence) if each.saying.value == "8")
    gap = claim.deciding_part.estimate
    assert claim.verdict is (OPEN if gap.low <= 0 <= gap.high else FAILS)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Anna", "person"),
        ("casual", "casual"),
        ("expert", "person"),
        ("Mine", "python"),
        ("planner:budget=3", "planner"),
    ],
)
def test_claims_rest_on_the_built_in_players(name, kind):
    folder = MadeUpResults(TWO, FOUR)
    folder.played(TWO, name, first(500), kind).played(FOUR, name, first(100), kind)
    assert set(folder.verdicts.values()) == {NOT_MEASURED}


def test_a_model_is_never_a_games_best_player():
    folder = MadeUpResults(TWO).played(TWO, "greedy", first(100), "greedy")
    (standing,) = answer(folder.played(TWO, "casual", first(200), "casual").evidence).standings
    assert standing.best.role == "greedy"


def test_no_claim_is_tested_on_picked_deals():
    evidence = MadeUpResults(TWO).played(TWO, "planner", first(500)).evidence
    assert claims(evidence)
    assert claims(replace(evidence, population="pack.json")) == []


def test_thinking_is_measured_from_the_player_who_does_not_look_ahead():
    folder = MadeUpResults(ONE).played(ONE, "greedy", first(460), "greedy")
    for budget, wins in {3: 90, 10: 300, 1000: 700}.items():
        folder.played(ONE, f"planner:budget={budget}", first(wins))
    assert luck(folder.evidence).thinking[ONE].effect.gain.value == pytest.approx(0.24)


def test_a_strong_player_never_stands_for_nearly_anyone():
    folder = MadeUpResults(TWO).solved(TWO, ["winnable"] * 9).played(TWO, "planner", first(5, 9))
    assert luck(folder.played(TWO, "expert", first(6, 9), "expert").evidence).kinds == {}


def test_a_win_that_a_log_only_asserts_proves_no_deal_winnable():
    folder = MadeUpResults(TWO).solved(TWO, ["unknown"]).played(TWO, "Anna", [True], "person")
    assert folder.evidence.solved(TWO)["verdict"].tolist() == ["unknown"]


def test_games_are_not_ranked_by_the_scores_of_different_players():
    folder = MadeUpResults(ONE, TWO).played(ONE, "random", first(0), "random")
    assert answer(folder.played(TWO, "expert", first(400), "expert").evidence).easiest == []


@pytest.mark.parametrize(
    ("expert_wins", "verdict"), [(400, "HOLDS"), (790, "OPEN"), (950, "FAILS")]
)
def test_claim_12_counts_the_deals_that_greedy_lost_and_the_expert_won(expert_wins, verdict):
    results = MadeUpResults(SPIDIKE)
    for game, wins in ((SPIDIKE, 800), (design.KLONDIKES[3], expert_wins)):
        results.played(game, "greedy", first(200)).played(game, "expert", first(wins))
    assert results.verdicts["12b"] is ClaimVerdict[verdict]
    assert results.verdicts["12a"] is ClaimVerdict.NOT_MEASURED


def test_klondike_stands_beside_spidike_and_is_not_ranked():
    results = MadeUpResults(TWO, SPIDIKE)
    for game, wins in ((TWO, 450), (SPIDIKE, 800), (design.KLONDIKES[3], 100)):
        results.played(game, "expert", first(wins))
    found = answer(results.evidence)
    assert ([each.game for each in found.beside], found.hardest) == ([design.KLONDIKES[3]], [TWO])


def test_taking_the_luck_out_settles_a_claim_that_the_count_leaves_open():
    won = first(76, 200)
    lucky = MadeUpResults(TWO).played(TWO, "expert", won, luck=won - 0.5)
    assert MadeUpResults(TWO).played(TWO, "expert", won).verdicts["2b"] is ClaimVerdict.OPEN
    assert lucky.verdicts["2b"] is ClaimVerdict.HOLDS
    assert replace(lucky.evidence, population="pack").ladder(TWO)[0].adjusted is None


def test_claims_appear_only_for_the_games_that_they_are_about():
    assert list(MadeUpResults(SPIDIKE).verdicts) == ["5", "7", "8", "10", "11", "12a", "12b"]
    assert list(MadeUpResults(ONE).verdicts) == ["1a", "1b", "4", "6a", "6b", "9", "10"]
    assert MadeUpResults(Game.of("scorpion", 4), Game.of("spidike", 4, "mixed-runs")).verdicts == {}


def test_a_deal_that_any_honest_player_won_is_never_left_to_hindsight():
    folder = MadeUpResults(TWO).solved(TWO, ["winnable"] * 4 + ["unknown", "unwinnable", "unknown"])
    for name in HASTY_PANEL:
        folder.played(TWO, name, first(1, 7))
    folder.played(TWO, "expert", first(2, 7), "expert")
    folder.played(TWO, "greedy", np.arange(7) == 2, "greedy")
    folder.played(TWO, design.DEALS_LAST, np.arange(7) == 4)
    folder.played(TWO, design.RESTARTER, first(5, 7), mode="undo")
    counts = luck(folder.evidence).kinds[TWO].counts
    assert counts == dict(zip(DealKind, (1, 3, 1, 1, 1), strict=True))


def test_a_players_win_settles_a_deal_that_the_solver_left_open():
    folder = MadeUpResults(TWO).solved(TWO, ["unknown"] * 2).played(TWO, "planner", [True, False])
    assert folder.evidence.solved(TWO)["verdict"].tolist() == ["winnable", "unknown"]


def test_an_earlier_revision_stands_in_only_until_the_new_one_has_played():
    folder = MadeUpResults(TWO).played(TWO, "expert@1", first(400), "expert", retired_from="expert")
    assert [(r.role, r.player.name) for r in folder.evidence.ladder(TWO)] == [
        ("expert", "expert@1")
    ]
    folder.played(TWO, "expert", first(450), "expert")
    assert [score.role for score in folder.evidence.ladder(TWO)] == ["expert@1", "expert"]


def test_a_game_is_the_easiest_alone_only_if_it_is_clearly_ahead():
    folder = MadeUpResults(ONE, SPIDIKE, FOUR)
    for game, wins in zip(folder.games, (790, 770, 160), strict=True):
        folder.played(game, "expert", first(wins), "expert")
    found = answer(folder.evidence)
    assert (found.easiest, found.hardest) == ([ONE, SPIDIKE], [FOUR])


@pytest.mark.parametrize(
    ("rival_wins", "best"), [(300, None), (305, None), (450, CommonTip.TURN_UP)]
)
def test_a_tip_is_the_best_only_if_it_is_clearly_ahead(rival_wins, best):
    folder = MadeUpResults(TWO).played(TWO, TEST_PLAYER, first(500))
    folder.played(TWO, design.TIP_PLAYERS[CommonTip.TURN_UP].without, first(300))
    folder.played(TWO, design.TIP_PLAYERS[CommonTip.BUILD_IN_SUIT].without, first(rival_wins))
    ranking = tips(folder.evidence)[TWO]
    assert all(effect.helps for effect in ranking.effects.values())
    assert ranking.best is best


def test_equal_players_seldom_give_any_advice():
    """Each of seven studies may err in one report of 140, so that all do in one of twenty."""
    rng, reports, advised, naive = np.random.default_rng(5), 150, 0, 0

    def rows():
        return pd.DataFrame({"won": rng.random(60) < 0.4, "player": ""})

    for _ in range(reports):
        usual = {game: rows() for game in design.MAIN_GAMES}
        trials = {game: {tip: Trial(usual[game], rows()) for tip in "abcd"} for game in usual}
        rankings = rank_options(trials).values()
        effects = [effect for ranking in rankings for effect in ranking.effects.values()]
        advised += any(e.clear for e in effects) or any(r.best or r.worst for r in rankings)
        naive += any(e.gain.low > 0 or e.gain.high < 0 for e in effects)
    assert advised <= 2 * SECTION_ALPHA * reports
    assert naive > reports / 4


@pytest.mark.parametrize("game", [*design.MAIN_GAMES, Game.of("yukon", 4)], ids=lambda g: g.title)
def test_each_change_is_of_one_key_and_gives_another_game(game):
    changed = changed_games(game)
    assert len({game, *changed.values()}) == len(changed) + 1
    for change, other in changed.items():
        assert change.key in other.changes
        assert set(other.changes) <= {change.key, "face_down", "rounds"}
    assert {"groups", "empty_column", "leave", "face_down", "decks"} <= {c.key for c in changed}


def test_the_expert_plays_on_only_until_its_rate_is_good_to_the_margin():
    rng = np.random.default_rng(0)
    won = rng.random(1000) < 0.5
    wholly_luck = won - 0.5
    mostly_luck = 0.64 * wholly_luck + rng.normal(0, 0.24, 1000)
    assert deals_for_headline(won[:200], wholly_luck[:200]) == 200
    assert deals_for_headline(won[:200], np.zeros(200)) == 600
    needed = deals_for_headline(won[:200], mostly_luck[:200])
    rate = adjusted_rate(won[:needed], mostly_luck[:needed])
    assert (rate.high - rate.low) / 2 == pytest.approx(0.035, abs=0.003)
