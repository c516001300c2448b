"""Most of these run the host in this process, since starting one of its own takes a second."""

import pickle
import re

import numpy as np
import pytest

import pauchok
from pauchok.engine.game.variants import Game
from pauchok.engine.players.games import numbered_openings
from pauchok.engine.players.referee import ENDINGS
from pauchok.engine.plugins.classes.answers import PlayerFault
from pauchok.engine.plugins.classes.host import Host
from pauchok.engine.plugins.classes.loading import Code
from pauchok.engine.plugins.classes.pool import open_heartbeat
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.resuming import check_replay
from pauchok.engine.running.tasks import Play


@pytest.fixture
def play(tmp_path):
    def traces(player, deals, variant="spiderette", **options):
        open_heartbeat(tmp_path, "w+")
        host, game, numbers = Host(tmp_path), Game.of(variant, 2), np.array(deals)
        host.load(Code("Mine", pickled=pickle.dumps(player)), options)
        return host.play(game, numbered_openings(game, numbers), numbers.astype(np.uint64), True)

    return traces


def endings(traces):
    return [ENDINGS[ending] for ending in traces.results["ending"]]


def scores_of(observations, masks):
    """Whole numbers, which no order of adding changes."""
    cells = observations.reshape(len(masks), -1)
    return cells[:, np.arange(masks.shape[1]) % 53] * 1.0 + np.arange(masks.shape[1]) % 7


class Batched(pauchok.Player):
    def choose_batch(self, observations, masks):
        scores = scores_of(observations, masks)
        return np.where(masks, scores, -np.inf).argmax(1), scores


class Single:
    def choose(self, view, moves, rng):
        (scores,) = scores_of(view.to_array()[None], view.legal_mask()[None])
        by_move = {move: scores[view.move_number(move)] for move in moves}
        return max(sorted(moves, key=view.move_number), key=by_move.get), by_move


@pytest.mark.parametrize("variant", ["spiderette", "klondike-by-threes"])
def test_one_policy_plays_and_scores_the_same_in_a_batch_and_move_by_move(play, variant):
    together, alone = (play(player, range(1, 9), variant) for player in (Batched, Single))
    assert endings(together) == endings(alone)
    assert "circles" in endings(together)
    for game, ending in enumerate(endings(together)):
        moves, scores = together.moves[game], together.scores[game]
        assert np.array_equal(alone.moves[game][: len(moves)], moves)
        assert np.array_equal(alone.scores[game][: len(scores)], scores)
        assert len(alone.moves[game]) - len(moves) == 52 * (ending == "circles")


class Drawing:
    def __init__(self, source):
        self.source, self.generator = source, np.random.default_rng(1)
        self.offset = np.random.randint(100)

    def choose_batch(self, observations, masks, rngs):
        draw = {
            "nothing": lambda game: int(observations[game].sum()),
            "rngs": lambda game: rngs[game].randrange(99),
            "shared": lambda game: np.random.randint(99),
            "own": lambda game: self.generator.integers(99),
        }[self.source]
        legal = map(np.flatnonzero, masks)
        return [each[(draw(game) + self.offset) % len(each)] for game, each in enumerate(legal)]


@pytest.mark.parametrize("source", ["nothing", "rngs", "shared", "own"])
def test_a_game_does_not_depend_on_the_others_in_its_batch(play, capsys, source):
    many, few = (play(Drawing, deals, source=source) for deals in (range(1, 13), [12, 5]))
    assert [each.tolist() for each in few.moves] == [many.moves[n].tolist() for n in (11, 4)]
    assert np.array_equal(few.results, many.results[[11, 4]])
    assert ("one by one" in capsys.readouterr().out) == (source in ("shared", "own"))


class Constant:
    def __init__(self, answer):
        self.answer = answer

    def choose(self, view, moves, rng):
        return self.answer


class ConstantBatch(Constant):
    def choose_batch(self, observations, masks):
        return self.answer


@pytest.mark.parametrize(
    ("player", "answer", "complaint"),
    [
        (ConstantBatch, [0, 0, 0], "whole numbers of shape (2,)"),
        (ConstantBatch, [0.0, 0.0], "float64 of shape (2,)"),
        (ConstantBatch, None, "object of shape ()"),
        (ConstantBatch, [[0], [0, 0]], "not an array"),
        (ConstantBatch, [0, -2], "action -2: this game's actions run from 0 to 546"),
        (ConstantBatch, [1, 0], "action 1: 1>2 is illegal"),
        (ConstantBatch, ([0, 0], [1.0, 2.0]), "numbers of shape (2, 547)"),
        (Constant, ("deal", [1.0]), "not a dict"),
        (Constant, ("deal", {"deal": "good"}), "bad scores"),
        (Constant, ("deal", {"1>f": 1}), "never legal"),
    ],
)
def test_a_bad_answer_is_explained(play, player, answer, complaint):
    with pytest.raises(PlayerFault, match=re.escape(complaint)):
        play(player, [1, 2], answer=answer)


class Stuck:
    def choose(self, view, moves, rng):
        return "deal"


class Patient:
    turns = 0

    def choose(self, view, moves, rng):
        self.turns += 1
        return "deal" if self.turns <= 400 else None


class Dreamy:
    def choose(self, view, moves, rng):
        return "deal" if rng.random() > 1 / 400 else None


def test_a_player_that_counts_or_tosses_a_coin_may_find_its_way_out_of_a_circle(play):
    stuck, patient, dreamy = (
        play(each, [1, 2, 3], "klondike") for each in (Stuck, Patient, Dreamy)
    )
    assert endings(stuck) == ["circles"] * 3
    assert endings(patient) == endings(dreamy) == ["gave up"] * 3
    assert len(patient.moves[0]) == 400
    assert max(map(len, dreamy.moves)) > len(stuck.moves[0]) == 49 + 2 * 52


def test_a_stored_game_that_circled_to_the_move_limit_still_matches(tmp_path):
    (tmp_path / "my.py").write_text(
        "class First:\n  def choose(self, _, moves, rng): return moves[0]"
    )
    task = Play(Game.of("spiderette", 1), parse_player("my.py:First", folder=tmp_path), 0)
    counts = {"move_count": 5000, "group_moves": None, "turned_up": 6, "removed": 0}
    stored = {"deal": 4, "label": None, "won": False, "ending": "move limit", **counts}
    check_replay(task, stored, "results", "")
    for change in ({"turned_up": 5}, {"ending": "gave up"}):
        with pytest.raises(pauchok.InputError, match="now plays deal 4"):
            check_replay(task, stored | change, "results", "")


DEALER = """
class Dealer:
    def __init__(self, slip=-1):
        self.slip = slip
    def choose_batch(self, observations, masks):
        print("in flight:", len(masks))
        return [999 if game == self.slip else int(mask[0]) - 1 for game, mask in enumerate(masks)]
"""


def test_the_commands_play_hundreds_of_games_at_once_and_name_the_deal_of_a_fault(cli, tmp_path):
    (tmp_path / "my.py").write_text(DEALER)
    asked = "--variant spidike --deals 300 --jobs 1"
    result = cli("compare my.py:Dealer random", asked, "--out results --no-plot")
    assert "in flight: 300" in result.err
    games = pauchok.load("results").query("player != 'random'")
    assert games["move_count"].tolist() == [4] * 300
    complaint = cli.attempt("run --player my.py:Dealer:slip=200", asked).err
    assert "on deal 201 of Spidike, 4 suits, step 1, player my.py:Dealer" in complaint
