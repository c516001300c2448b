"""What the page says of made-up results."""

import math

import pytest

from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.studies.difficulty.changes import Change, changed_games
from pauchok.engine.studies.difficulty.design import SPIDERETTES, SPIDERS, TEST_PLAYER
from pauchok.engine.studies.difficulty.evidence import PlayerScore, Share
from pauchok.engine.studies.difficulty.study import study
from pauchok.reports import wording
from pauchok.reports.page.answer import answer
from pauchok.reports.page.changes import changes
from pauchok.reports.page.claims import claims
from pauchok.reports.page.names import luck_note
from tests.reports.made_up import MadeUpResults, first

ONE, TWO, FOUR = SPIDERETTES.values()


def short_answer(results):
    return " ".join(answer(study(results.evidence)).details["sentences"])


@pytest.mark.parametrize(
    ("verdicts", "said"),
    [
        (["unwinnable"] * 4, "proved that none of them can be won"),
        (["unwinnable"] * 3 + ["unknown"], "3 of them cannot be won, and could not settle"),
        (["unknown"] * 4, "Nor could it prove"),
        (["winnable"] + ["unknown"] * 3, "25% of 4 deals were proved winnable"),
        ([], "The solver has not tried these deals"),
    ],
)
@pytest.mark.parametrize("games", [[FOUR], [ONE, FOUR]])
def test_where_no_deal_is_won_the_page_says_what_the_solver_found(games, verdicts, said):
    results = MadeUpResults(*games).played(ONE, "planner", first(700))
    results.played(FOUR, "planner", first(0))
    if verdicts:
        results.solved(FOUR, verdicts)
    assert "played 1,000 deals and won none" in short_answer(results)
    assert said in short_answer(results)


def test_each_share_has_its_own_count():
    results = MadeUpResults(TWO).played(TWO, TEST_PLAYER, first(900, 3000))
    results.solved(TWO, ["winnable"] * 60).played(SPIDERS[2], TEST_PLAYER, first(375, 750))
    assert "30% of 3,000 deals. With every card known, 100% of 60 deals" in short_answer(results)
    shown = {each["number"]: each for each in claims(study(results.evidence)).details["claims"]}
    assert "30.0% in 3,000 games against 50.0% in 750 games" in shown["6b"]["parts"][0][1]
    assert "in 375 wins against 50 in 900 wins" in shown["6a"]["parts"][0][1]


def test_a_claim_about_every_suit_count_does_not_simply_hold_on_one():
    results = MadeUpResults(TWO).solved(TWO, ["unwinnable"])
    shown = {each["number"]: each for each in claims(study(results.evidence)).details["claims"]}
    assert shown["4"]["word"] == "holds where tested"


def test_a_clear_change_is_told_though_an_unclear_one_looks_larger():
    results = MadeUpResults(TWO).played(TWO, TEST_PLAYER, first(500) ^ first(4))
    results.played(changed_games(TWO)[Change.FACE_UP], TEST_PLAYER, first(600))
    results.played(changed_games(TWO)[Change.TWO_DECKS], TEST_PLAYER, first(2, 2))
    (finding,) = changes(study(results.evidence)).findings
    assert "dealt face up” adds about 10 wins" in " ".join(finding.sentences)


def test_the_fitted_players_of_format_2_still_measure_a_change():
    other = changed_games(TWO)[Change.FACE_UP]
    results = MadeUpResults(TWO).played(TWO, TEST_PLAYER, first(500))
    results.played(other, f"{TEST_PLAYER} fitted to spiderette/2/{other.rules_label}", first(600))
    effects = study(results.evidence).rule_effects
    assert effects.rankings[TWO].effects[Change.FACE_UP].gain.value == pytest.approx(0.1)
    assert effects.unfitted == set()


def test_labels_show_neither_stored_suffixes_nor_unknown_ends():
    assert wording.player_label("Gleb:undo", "undo") == "Gleb (with undo)"
    assert wording.points_range(-math.inf, math.inf) == "too few games for an interval"


def test_a_figure_does_not_say_that_luck_is_out_of_bars_where_it_is_not():
    plain = PlayerScore("expert", parse_player("expert").record(TWO), Share(90, 200))
    adjusted = plain._replace(adjusted=plain.rate)
    assert luck_note([plain]) == ""
    assert luck_note([adjusted]).endswith("the luck of the cards is taken out.")
    assert luck_note([adjusted, plain]).endswith("where it was measured.")
