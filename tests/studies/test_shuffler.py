import math

import numpy as np
import pytest

import pauchok
from benchmarks import shuffles
from benchmarks.shuffles import as_deals
from pauchok.engine.game.decks import deck_texts
from pauchok.engine.studies import shuffler


def audited(shuffle, count=10_000, suits=4, seed=0):
    return shuffler.audit(as_deals(shuffle(np.random.default_rng(seed), count), suits))


def saved(path, shuffle, count):
    decks = deck_texts(as_deals(shuffle(np.random.default_rng(1), count)).cards)
    path.write_text("\n".join(decks))
    return path


@pytest.mark.parametrize("suits", [2, 4])
@pytest.mark.parametrize(
    ("shuffle", "test"),
    [
        (shuffles.any_place, "places"),
        (shuffles.sattolo, "places"),
        (shuffles.random_comparator, "places"),
        (shuffles.riffles, "order"),
        (shuffles.riffles_and_a_cut, "order"),
        (shuffles.short_seed, "repeats"),
    ],
)
def test_ten_thousand_deals_catch_each_usual_fault(shuffle, test, suits):
    found = audited(shuffle, suits=suits)
    assert found.verdict == "faulty"
    assert found.p_values[test] < 1e-4


def test_repeats_give_the_size_of_the_seed_and_disturb_no_other_test():
    found = audited(shuffles.short_seed)
    assert math.log2(found.pool) == pytest.approx(16, abs=0.2)
    assert [test for test in shuffler.Test if found.failed(test)] == ["repeats"]


@pytest.mark.parametrize(
    ("cards", "suits", "count"), [(52, 4, 300), (52, 4, 30), (52, 1, 300), (104, 2, 100)]
)
def test_a_fair_shuffle_is_accused_at_most_one_time_in_twenty(cards, suits, count):
    rng = np.random.default_rng(0)
    new = np.tile(np.arange(cards), (count, 1))
    audits = [shuffler.audit(as_deals(rng.permuted(new, axis=1), suits)) for _ in range(200)]
    assert sum(found.verdict == "faulty" for found in audits) <= 10


def test_a_few_deals_can_show_a_fault_but_cannot_clear_a_shuffle():
    assert audited(shuffles.fair, 1).verdict == "too few deals"
    assert audited(shuffles.fair, 100).verdict == "too few deals"
    assert audited(shuffles.fair, 1000).verdict == "no fault found"
    assert audited(lambda rng, count: shuffles.riffles(rng, count, 1), 25).verdict == "faulty"


@pytest.mark.parametrize(("suits", "count"), [(4, 300), (2, 300), (1, 1000)])
def test_decks_too_few_to_expose_a_naive_swap_never_clear_it(suits, count):
    audits = [audited(shuffles.any_place, count, suits, seed) for seed in range(10)]
    assert "no fault found" not in {found.verdict for found in audits}
    needed = audits[0].decks_needed
    enough = [audited(shuffles.any_place, needed, suits, seed) for seed in range(10)]
    assert {found.verdict for found in enough} == {"faulty"}


def test_a_card_that_takes_a_place_as_often_as_stated_is_caught(cli, tmp_path):
    share = audited(shuffles.fair, 1000).least_share_shown

    def ace_first_in(share):
        def shuffle(rng, count):
            decks = shuffles.fair(rng, count)
            places = np.where(rng.random(count) < share, 0, rng.integers(1, 52, count))
            return np.array(
                [np.insert(d[d != 0], p, 0) for d, p in zip(decks, places, strict=True)]
            )

        return sum(audited(shuffle, 1000, seed=seed).failed("places") for seed in range(10))

    assert ace_first_in(share) >= 9 > 3 >= ace_first_in(share / 2)
    saved(tmp_path / "site.csv", shuffles.fair, 1000)
    assert f"one place in {share:.1%}" in " ".join(cli("shuffler site.csv").out.split())


def test_the_command_gives_one_verdict_for_programs_and_sentences_for_people(cli, tmp_path):
    path = saved(tmp_path / "site.csv", lambda rng, n: shuffles.short_seed(rng, n, 8), 1000)
    record = cli("shuffler site.csv --format json --lang ru").json
    assert list(record) == ["deals", "distinct", "verdict", "tests"]
    assert (record["deals"], record["verdict"]) == (1000, "faulty")
    assert list(record["tests"][0]) == ["name", "p_value", "finding"]
    assert "a seed of 8 bits" in record["tests"][0]["finding"]
    assert "8 бит" in cli("shuffler site.csv --lang ru --plot map.svg").out
    assert (tmp_path / "map.svg").stat().st_size
    report = pauchok.shuffler(path)
    assert (report.distinct, report.tests.to_dict("records")) == (
        record["distinct"],
        record["tests"],
    )
    assert report.plot().axes[0].images[0].get_array().shape == (52, 52)


def test_a_finding_names_the_card_and_the_place(cli, tmp_path):
    def ace_first(rng, count):
        return np.array([[0, *(1 + rng.permutation(51))] for _ in range(count)])

    saved(tmp_path / "site.csv", ace_first, 50)
    assert "the A♣ is card number 1 in 100.0%" in " ".join(cli("shuffler site.csv").out.split())
