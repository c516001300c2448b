import numpy as np
import pytest
from scipy import optimize, stats
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from pauchok.engine.statistics import intervals, paired, sequential
from pauchok.engine.studies.compare.stopping import decision_point


def paired_outcomes(rng, only_first, only_second, games):
    draws = rng.random(games)
    both = draws > 0.7
    return both | (draws < only_first), both | (
        (draws >= only_first) & (draws < only_first + only_second)
    )


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (1, 1), (3, 2000), (640, 2000)])
def test_wilson_matches_statsmodels(wins, games):
    assert intervals.wilson(wins, games)[1:] == pytest.approx(
        proportion_confint(wins, games, method="wilson"), abs=1e-12
    )


def test_the_difference_of_separate_samples_matches_statsmodels():
    ours = intervals.independent_difference(intervals.wilson(56, 70), intervals.wilson(48, 80))
    assert ours[1:] == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, method="newcomb"))


def test_the_interval_of_a_mean_matches_scipy():
    values = np.random.default_rng(0).normal(size=12)
    assert intervals.mean_interval(values)[1:] == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval())
    )


@pytest.mark.parametrize(("first", "second"), [(0, 0), (0, 6), (5, 5), (21, 9), (5100, 4900)])
def test_mcnemar_matches_statsmodels(first, second):
    assert paired.mcnemar(first, second) == pytest.approx(
        their_mcnemar([[0, first], [second, 0]]).pvalue
    )


def test_holm_matches_statsmodels():
    p_values = np.random.default_rng(1).random(9) ** 3
    assert paired.holm(list(p_values)) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_the_paired_intervals_ends_are_where_a_numeric_score_test_turns():
    first, second, games = 17, 6, 90
    for gap in paired.paired_difference(first, second, games)[1:]:
        best = optimize.minimize_scalar(
            lambda q, gap=gap: (
                -stats.multinomial.logpmf(
                    [first, second, games - first - second], games, [q + gap, q, 1 - 2 * q - gap]
                )
            ),
            bounds=(1e-6, (1 - gap) / 2 - 1e-6),
        )
        score = (first - second - games * gap) / np.sqrt(games * (2 * best.x + gap * (1 - gap)))
        assert abs(score) == pytest.approx(1.96, abs=0.002)


@pytest.mark.parametrize(
    ("only_first", "only_second", "games"), [(0.15, 0.1, 300), (0.02, 0.005, 1000), (0.2, 0.2, 50)]
)
def test_paired_intervals_cover_about_95_percent(only_first, only_second, games):
    counts = np.random.default_rng(2).multinomial(
        games, [only_first, only_second, 1 - only_first - only_second], 3000
    )
    found = [paired.paired_difference(a, b, games) for a, b, _ in counts.tolist()]
    assert (
        0.935 < np.mean([low <= only_first - only_second <= high for _, low, high in found]) < 0.965
    )


def test_equal_players_are_called_different_at_most_one_time_in_twenty():
    counts = np.random.default_rng(3).multinomial(500, [0.12, 0.12, 0.76], 4000)
    assert 0.02 < np.mean([paired.mcnemar(a, b) <= 0.05 for a, b, _ in counts.tolist()]) <= 0.05


def test_sequential_stopping_keeps_that_error_rate_and_finds_a_real_gap():
    rng = np.random.default_rng(4)
    stops = [
        decision_point([paired_outcomes(rng, 0.12, 0.12, 2000)], 0, 0, 0.05) for _ in range(200)
    ]
    assert np.mean([stop is not None for stop in stops]) <= 0.05
    assert all(
        decision_point([paired_outcomes(rng, 0.17, 0.1, 5000)], 0, 0, 0.05) for _ in range(20)
    )


def test_the_sequential_interval_covers_at_the_time_of_stopping():
    rng, covered = np.random.default_rng(5), []
    for _ in range(100):
        first, second = paired_outcomes(rng, 0.2, 0.1, 3000)
        games = decision_point([(first, second)], 0, 0.01, 0.05)
        score = sequential.Score(
            (first & ~second)[:games].sum(), (second & ~first)[:games].sum(), games
        )
        _, low, high = score.anytime_interval(0.05)
        covered.append(0 < low <= 0.1 <= high)
    assert np.mean(covered) >= 0.95


@pytest.mark.parametrize(
    ("gap", "discordant", "tests", "power"),
    [(0.03, 0.23, 1, 0.8), (0.2, 0.3, 1, 0.8), (0.01, 0.02, 6, 0.9), (0.1, 0.5, 3, 0.5)],
)
def test_the_deals_said_to_show_a_gap_give_the_exact_test_that_power(gap, discordant, tests, power):
    games = paired.deals_to_show(gap, discordant, tests, power)
    chances = [(discordant + gap) / 2, (discordant - gap) / 2, 1 - discordant]
    first, second, _ = np.random.default_rng(6).multinomial(games, chances, 50_000).T
    p_values = 2 * stats.binom.cdf(np.minimum(first, second), first + second, 0.5)
    assert power - 0.01 < np.mean(p_values <= 0.05 / tests) < power + 0.05
