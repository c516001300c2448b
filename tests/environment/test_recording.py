import json

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import pauchok
from pauchok import InputError, Position


def recorded(tmp_path, variant, suits, player, **options):
    written = pauchok.record(variant, suits, player, out=tmp_path / "x.parquet", jobs=1, **options)
    moves = pd.read_parquet(written.path)
    assert len(moves) == written.moves
    return moves


def best_is_played(moves):
    """For each move that was scored."""
    scored = (dict(zip(*pair, strict=True)) for pair in moves[["alternatives", "scores"]].values)
    pairs = zip(moves["action"], scored, strict=True)
    return [scores[action] == max(scores.values()) for action, scores in pairs if action in scores]


@pytest.mark.parametrize(
    ("variant", "suits", "player"),
    [
        ("spiderette", 1, "random"),
        ("spiderette", 2, "planner:budget=30:noise=0.2"),
        ("spidike", 4, "expert:budget=30"),
        ("klondike-by-threes", 4, "planner:budget=30"),
        ("klondike", 4, "greedy"),
    ],
)
def test_the_rows_replay_the_games_that_run_plays(tmp_path, monkeypatch, variant, suits, player):
    monkeypatch.setattr("pauchok.engine.studies.recording._CELLS_A_GROUP", 50_000)
    moves = recorded(tmp_path, variant, suits, player, deals=5, seed=3)
    games = pauchok.run(variant, suits, player, deals=5, first_deal=10**9 + 1, seed=3, jobs=1)
    assert pq.read_metadata(tmp_path / "x.parquet").num_row_groups > 1
    for game, (deal, rows) in zip(games.itertuples(), moves.groupby("deal"), strict=True):
        assert (deal, rows["step"].tolist()) == (game.deal, list(range(1, game.move_count + 1)))
        assert set(zip(rows["won"], rows["ending"], strict=True)) == {(game.won, game.ending)}
        position = Position.deal(deal, variant, suits)
        for row in rows.itertuples():
            assert np.array_equal(row.observation, position.view().to_array().ravel())
            assert np.array_equal(row.mask, position.legal_mask())
            assert row.mask[row.alternatives].all()
            position.push(position.all_moves[row.action])
        assert position.removed == game.removed
    assert (moves["scores"].map(len) > 1).any() == (player != "random")
    if player.startswith("planner"):
        assert np.mean(best_is_played(moves)) == 1
    if player.startswith("expert"):
        assert 0 <= min(chances := np.concatenate(moves["scores"])) < max(chances) <= 1


def test_greedys_scores_are_the_gains_in_its_weights(tmp_path):
    (path := tmp_path / "suited.toml").write_text('base = "greedy"\n[weights]\nturn_up = 1')
    moves = recorded(tmp_path, "spiderette", 4, path, deals=[7])
    position, gains = Position.deal(7, suits=4), set()
    for row in moves.itertuples():
        assert row.alternatives.tolist() == [n for n in np.flatnonzero(row.mask) if n > 0]
        for action, score in zip(row.alternatives, row.scores, strict=True):
            before = sum(position.face_down)
            position.push(position.all_moves[action])
            assert score == before - sum(position.face_down)
            position.pop()
            gains.add(score)
        position.push(position.all_moves[row.action])
    assert gains == {0, 1}


def test_a_python_players_scores_are_written_for_the_legal_actions(tmp_path):
    class Dealer:
        def choose_batch(self, observations, masks):
            return masks[:, 0].astype(int) - 1, np.tile(-np.arange(masks.shape[1]), (len(masks), 1))

    moves = recorded(tmp_path, "spidike", 4, Dealer, deals=3)
    assert moves["step"].tolist() == [1, 2, 3, 4] * 3
    for row in moves.itertuples():
        assert row.alternatives.tolist() == np.flatnonzero(row.mask).tolist()
        assert np.array_equal(row.scores, -row.alternatives)


def test_the_command_writes_a_format_version_and_overwrites_nothing(cli, tmp_path):
    command = "record --player greedy,random --deals 2 --jobs 1 --quiet --out data/games.parquet"
    assert cli(command, "--format json").json["games"] == 4
    path = tmp_path / "data/games.parquet"
    about, before = json.loads(pq.read_schema(path).metadata[b"pauchok"]), path.read_bytes()
    assert (about["format_version"], about["observation_shape"]) == (1, [9, 52])
    assert about["all_moves"] == list(map(str, Position.deal(1).all_moves))
    assert "exists already" in cli.error(command)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_appears_during_the_run_is_kept(tmp_path, monkeypatch):
    path = tmp_path / "x.parquet"
    monkeypatch.setattr(
        "pauchok.engine.studies.recording._MoveWriter.finish", lambda _: path.write_text("mine")
    )
    with pytest.raises(InputError, match="exists already"):
        pauchok.record(players="random", deals=1, out=path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [("--out games.csv", ".parquet"), ("--out a.parquet --suits 1,2", "one game"), ("", "--out")],
)
def test_a_bad_request_writes_nothing(cli, tmp_path, flags, complaint):
    assert complaint in cli.error("record --player random --deals 1", flags)
    assert not list(tmp_path.iterdir())
