import numpy as np
import pytest

from pauchok.engine.statistics.intervals import wilson
from pauchok.engine.statistics.luck import Gap, adjusted_rate, adjusted_results

TRIALS = 1000


def games(rng, count, skill):
    """The cards make four games in ten winnable, and a player wins a share `skill` of those."""
    chance = rng.beta(0.1, 0.15, count)
    return rng.random(count) < skill * chance, chance - 0.4


@pytest.mark.parametrize("skill", [1, 0.7, 0.15, 0.02])
@pytest.mark.parametrize("count", [20, 300])
def test_the_rate_is_unbiased_covered_and_no_noisier(skill, count):
    rng, truth = np.random.default_rng(count), 0.4 * skill
    samples = [games(rng, count, skill) for _ in range(TRIALS)]
    values, lows, highs = np.array([adjusted_rate(*each) for each in samples]).T
    assert abs(values.mean() - truth) < 3.5 * values.std() / TRIALS**0.5
    # With very few wins Wilson's interval itself covers less than 95%.
    plain_covers = np.mean([wilson(won.sum(), count).low <= truth for won, _ in samples])
    assert np.mean((lows <= truth) & (truth <= highs)) > min(0.93, plain_covers)
    plain = np.var([won.mean() for won, _ in samples])
    assert values.var() < plain * (0.3 if skill == 1 else 1.1)


def test_a_game_has_no_part_in_its_own_slope():
    won, luck = games(np.random.default_rng(1), 50, 0.7)
    slope = np.polyfit(luck[1:], won[1:], 1)[0]
    assert adjusted_results(won, luck)[0] == pytest.approx(won[0] - slope * luck[0])


@pytest.mark.parametrize("count", [1, 2, 40])
def test_a_player_who_never_wins_keeps_the_plain_interval(count):
    luck = np.random.default_rng(2).normal(0, 0.3, count)
    assert adjusted_rate(np.zeros(count), luck) == pytest.approx(wilson(0, count))


def test_equal_players_are_seldom_called_different_even_with_many_looks():
    rng, fixed, sequential = np.random.default_rng(3), 0, 0
    for _ in range(TRIALS // 2):
        pair = [games(rng, 400, 0.8) for _ in range(2)]
        gaps = [
            Gap.between(*(adjusted_results(won[:n], luck[:n]) for won, luck in pair))
            for n in range(25, 401, 25)
        ]
        fixed += gaps[-1].p_value() <= 0.05
        sequential += any(gap.is_decided(0.001, 0.05) for gap in gaps)
    assert 10 <= fixed <= 35
    assert sequential <= 25


def test_the_sequential_interval_reaches_zero_at_its_p_value():
    gap = Gap(0.05, 0.015, 700)
    assert gap.anytime_interval(gap.anytime_p_value()).low == pytest.approx(0)
