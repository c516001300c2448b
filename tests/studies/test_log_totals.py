import numpy as np
import pytest

import pauchok
from pauchok.engine.game.decks import dealing_order_text
from pauchok.engine.statistics.clusters import clustered_share
from pauchok.engine.statistics.intervals import wilson

LONG = 10**20 - 1
LOG = f"""player,deal,won,mode
ann,1,1,
ann,2,0,
ann,2,1,
bob,1,1,
bob,{LONG},0,
bob,{LONG - 1},1,undo
"""


@pytest.mark.parametrize(
    ("by", "keys", "expected"),
    [
        ("all", ["players", "deals"], [(2, 3, "honest", 4, 0.5), (1, 1, "undo", 1, 1)]),
        (
            "player",
            ["player"],
            [("ann", "honest", 2, 0.5), ("bob", "honest", 2, 0.5), ("bob", "undo", 1, 1)],
        ),
        (
            "deal",
            ["deal"],
            [
                *((1, "honest", 2, 1), (2, "honest", 1, 0)),
                *((LONG, "honest", 1, 0), (LONG - 1, "undo", 1, 1)),
            ],
        ),
    ],
)
def test_totals_count_first_tries_with_the_modes_apart(cli, tmp_path, by, keys, expected):
    (tmp_path / "log.csv").write_text(LOG)
    rows = cli(f"review --games log.csv --by {by} --format json").json
    names = [*keys, "mode", "games", "win_rate"]
    assert [tuple(row[name] for name in names) for row in rows] == expected
    assert all(row["ci_low"] <= row["win_rate"] <= row["ci_high"] for row in rows)
    frame = pauchok.review(games="log.csv", by=by)
    assert list(frame[names].itertuples(index=False, name=None)) == expected
    assert "(с отменой" in cli(f"review --games log.csv --by {by} --lang ru").out


def test_the_same_cards_under_two_ids_are_one_deal(cli, tmp_path):
    cards = dealing_order_text(pauchok.Position.deal(1))
    (tmp_path / "log.csv").write_text(f"player,id,cards,won\nann,a,{cards},1\nbob,b,{cards},0")
    (row,) = cli("review --games log.csv --by deal --format json").json
    assert (row["label"], row["games"]) == ("a", 2)


def test_every_file_of_a_log_is_read(cli, tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / f"{name}.csv").write_text(f"player,deal,won\n{name},1,1")
    rows = cli("review --games ann.csv --games bob.csv --format json").json
    assert [row["player"] for row in rows] == ["ann", "bob"]
    assert pauchok.review(games=["ann.csv", "bob.csv"])["player"].tolist() == ["ann", "bob"]


@pytest.mark.parametrize("moves", ["", "deal"])
def test_a_log_of_many_people_is_one_screen_with_the_sites_total(cli, tmp_path, moves):
    rows = [f"user{n},{n + 1},{int(n < 6)},{moves * (n > 15)}" for n in range(24)]
    (tmp_path / "log.csv").write_text("\n".join(["player,deal,won,moves", *rows]))
    lines = cli("review --games log.csv --budget 1").out.splitlines()
    assert len(lines) <= 24
    assert lines[1].split()[-5:-1] == ["24", "24", "24", "25.0%"]


def test_one_persons_total_has_the_plain_interval():
    won = np.arange(100) < 30
    assert clustered_share(won, [np.zeros(100, int), np.arange(100)]) == pytest.approx(
        wilson(30, 100)
    )


@pytest.mark.parametrize("people", [5, 60])
def test_a_total_covers_the_true_rate_when_a_few_people_play_most_games(people):
    rng, shares = np.random.default_rng(0), 1 / np.arange(1, people + 1)
    covered, plainly = 0, 0
    for _ in range(300):
        players = rng.choice(people, 2000, p=shares / shares.sum())
        deals = rng.integers(30, size=2000)
        chances = rng.uniform(0, 0.5, people)[players] + rng.uniform(0, 0.3, 30)[deals]
        won = rng.random(2000) < chances
        groupings = [np.unique(each, return_inverse=True)[1] for each in (players, deals)]
        _, low, high = clustered_share(won, groupings)
        covered += low < 0.4 < high
        _, low, high = wilson(won.sum(), 2000)
        plainly += low < 0.4 < high
    assert plainly < 200 < 279 <= covered


def test_a_model_is_shown_on_each_rows_own_deals(cli, tmp_path):
    plays = pauchok.run("spiderette", 1, [f"casual:stream={n}" for n in range(30)], deals=12)
    chances = plays.groupby("deal")["won"].mean()
    hard, easy = chances.idxmin(), chances.idxmax()
    rows = [f"p{n},{easy if n % 2 else hard},,1" for n in range(300)]
    rows += [f"p{n},,own,0" for n in (0, 1000)]
    (tmp_path / "log.csv").write_text("\n".join(["player,deal,label,won", *rows]))
    flags = "review --games log.csv --suits 1 --jobs 1 --player casual --by"
    found = {row["player"]: row for row in cli(flags, "player --format json").json}
    assert found["p0"]["expected"] is found["p1000"]["expected"] is None
    assert found["p1"]["expected"] == pytest.approx(chances[easy], abs=0.2)
    assert found["p2"]["expected"] == pytest.approx(chances[hard], abs=0.2)
    assert chances[easy] > chances[hard] + 0.5
    assert "casual is a model of people" in cli(flags, "deal --player p1000").out


@pytest.mark.parametrize(
    ("players", "cause"),
    [("anne", "no player 'anne'"), ("casual,casual:skill=1", "one model of people")],
)
def test_totals_take_people_of_the_log_and_one_model(cli, tmp_path, players, cause):
    (tmp_path / "log.csv").write_text("player,deal,won\nann,1,1\n")
    assert cause in cli.error("review --games log.csv --by all --quiet --player", players)
