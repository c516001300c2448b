import random
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import pauchok.gym
from pauchok import IllegalMoveError, InputError, Position
from pauchok.engine.environment.batch import Batch
from pauchok.engine.game.position import numbered_position, packed, table_of
from pauchok.engine.game.variants import VARIANTS, Game
from tests.helpers import random_game, with_hidden_cards_shuffled

ID = "pauchok/Patience-v0"


def legal_actions(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(-1)


def drawn_game(seed):
    return random_game(random.Random(seed), waste=seed % 2 == 1, returns=seed % 3 == 0)


def batch_of(game, *positions):
    batch = Batch(game, len(positions))
    batch.start(batch.rows, np.concatenate([packed(table_of(each)) for each in positions]))
    return batch


def plain_observation(view):
    def numbers(cards):
        return [13 * "CSHD".index(card.suit) + card.rank for card in cards]

    rows = [[-1] * n + numbers(up) for n, up in zip(view.face_down, view.face_up, strict=True)]
    rows.append(numbers(view.known_stock[::-1]) or [-1] * view.stock_size)
    rows.append(sorted(numbers(view.foundations)))
    rows += [numbers(view.waste), [view.pass_number]] if view.rules.draw else []
    return [row + [0] * (view.rules.cards - len(row)) for row in rows]


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_game_passes_gymnasiums_checker_without_a_warning(variant):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(ID, variant=variant))


def test_a_game_file_and_a_house_rule_reach_the_environment(tmp_path):
    (path := tmp_path / "mine.toml").write_text('columns = [2, 3, 4]\nstock = "waste"\ndraw = 2')
    check_env(env := gymnasium.make(ID, variant=path, suits=1, rules="kings-only"))
    env.reset(options={"deal": 5})
    observation, *_ = env.step(0)
    position = Position.deal(5, path, 1, "kings-only")
    position.push("deal")
    assert observation.tolist() == plain_observation(position.view())


@pytest.mark.parametrize("seed", range(24))
def test_the_batched_step_agrees_with_a_position(seed):
    game, rng = drawn_game(seed), np.random.default_rng(seed)
    position = numbered_position(game, seed + 1)
    batch = batch_of(game, position)
    shown = batch.show(batch.rows)
    for _ in range(120):
        assert shown.observations[0].tolist() == plain_observation(position.view())
        assert np.array_equal(shown.observations[0], position.view().to_array())
        marked = {position.all_moves[action] for action in np.flatnonzero(shown.masks[0])}
        assert marked == set(position.legal_moves())
        if not marked:
            break
        actions = legal_actions(shown.masks, rng)
        position.push(position.all_moves[actions[0]])
        shown = batch.step(batch.rows, actions)


@pytest.mark.parametrize("variant", ["spiderette", "spidike", "klondike-by-threes", "yukon"])
def test_other_hidden_cards_change_nothing_that_the_environment_gives(variant, monkeypatch):
    game, rng = Game.of(variant, 4), random.Random(0)
    position = numbered_position(game, 3)
    for _ in range(8):
        twin, seen = with_hidden_cards_shuffled(position, game, rng), []
        assert twin != position
        for deal, start in enumerate((position, twin), 1):
            opening = packed(table_of(start))
            monkeypatch.setattr("pauchok.gym.environments.openings_of", lambda *_, o=opening: o)
            env = gymnasium.make(ID, variant=variant, suits=4, render_mode="ansi")
            seen.append((env.reset(options={"deal": deal}), env.render(), env.action_masks()))
        assert data_equivalence(*seen, exact=True)
        position.push(rng.choice(position.legal_moves()))


@pytest.mark.parametrize(("variant", "jobs"), [("spiderette", 1), ("vegas-klondike", 3)])
def test_the_vector_form_equals_gymnasiums_loop_over_single_ones(variant, jobs):
    settings = {"num_envs": 5, "variant": variant, "reward": "progress"}
    ours = gymnasium.make_vec(ID, **settings, jobs=jobs)
    theirs = gymnasium.make_vec(ID, **settings, vectorization_mode="sync")
    assert isinstance(ours, pauchok.gym.PatienceVectorEnv)
    assert ours.observation_space == theirs.observation_space
    assert data_equivalence(ours.reset(seed=8), theirs.reset(seed=8), exact=True)
    ours.action_space.seed(0)
    endings = 0
    for step in range(400):
        actions = ours.action_space.sample()
        result = ours.step(actions)
        assert data_equivalence(result, theirs.step(actions), exact=True)
        endings += (result[2] | result[3]).sum()
        if step == 150:
            some = np.array([True, False, False, True, False])
            pair = [each.reset(options={"reset_mask": some})[0] for each in (ours, theirs)]
            assert np.array_equal(*pair)
    assert endings > 5
    ours.close()


def test_gymnasiums_vector_wrappers_read_the_info_and_a_time_limit_truncates():
    envs = gymnasium.make_vec(ID, 3, max_episode_steps=2)
    envs = DictInfoToList(RecordEpisodeStatistics(envs))
    envs.reset(seed=0)
    envs.step(np.zeros(3, int))
    *_, terminated, truncated, infos = envs.step(np.zeros(3, int))
    assert truncated.all()
    assert not terminated.any()
    assert [(info["episode"]["l"], info["ending"]) for info in infos] == [(2, "move limit")] * 3


def test_returned_arrays_can_be_kept_and_written_on():
    envs = gymnasium.make_vec(ID, 4)
    observations, info = envs.reset(seed=1)
    kept = observations.copy(), info["action_mask"].copy()
    later, *_, later_info = envs.step(envs.action_space.sample())
    masks = envs.action_masks()
    assert np.array_equal(masks, later_info["action_mask"])
    for array in (later, later_info["action_mask"], envs.action_masks()):
        array[...] = 0
    assert np.array_equal(envs.action_masks(), masks)
    envs.step(envs.action_space.sample())
    assert data_equivalence(kept, (observations, info["action_mask"]), exact=True)


@pytest.mark.parametrize("variant", ["spiderette", "klondike"])
@pytest.mark.parametrize("reward", ["win", "progress"])
def test_the_rewards_of_a_won_game_add_up_to_one(variant, reward):
    suits = 2 if variant == "klondike" else 1
    games = (pauchok.play(deal, "greedy", variant=variant, suits=suits) for deal in range(1, 200))
    deal, game = next((deal, game) for deal, game in enumerate(games, 1) if game.won)
    env = gymnasium.make(ID, variant=variant, suits=suits, reward=reward)
    env.reset(options={"deal": deal})
    steps = [env.step(game.start.move_number(move)) for move in game.moves]
    _, rewards, terminated, truncated, infos = zip(*steps, strict=True)
    assert sum(rewards) == pytest.approx(1)
    assert (np.count_nonzero(rewards) == 1) == (reward == "win")
    assert terminated == (False,) * (len(steps) - 1) + (True,)
    assert not any(truncated)
    assert (infos[-1]["won"], infos[-1]["ending"]) == (True, "won")
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_turning_the_stock_for_ever_ends_after_as_many_repeats_as_there_are_cards():
    env = gymnasium.make(ID, variant="klondike", reward="progress")
    env.reset(seed=0)
    new_tables = 24 + 25  # the first pass, and the second with the stock known
    for _ in range(new_tables + 51):
        assert env.step(0)[1:4] == (0, False, False)
    *_, terminated, truncated, info = env.step(0)
    assert (terminated, truncated, info["ending"]) == (False, True, "circles")


def test_a_new_table_begins_the_count_of_repeats_again():
    env = gymnasium.make(ID, variant="klondike")
    _, info = env.reset(options={"deal": 1})
    for _ in range(90):
        *_, info = env.step(0)
    env.step(np.flatnonzero(info["action_mask"])[1])
    assert not any(env.step(0)[3] for _ in range(52))


def test_an_opening_without_a_move_ends_at_its_first_step(tmp_path):
    (path := tmp_path / "two.toml").write_text("columns = [26, 26]")
    deal = next(n for n in range(1, 50) if not Position.deal(n, path, 4).legal_moves())
    envs = gymnasium.make_vec(ID, 1, variant=path)
    _, info = envs.reset(options={"deal": deal})
    assert not info["action_mask"].any()
    *_, terminated, _, info = envs.step(envs.action_space.sample())
    assert (terminated[0], info["ending"][0]) == (True, "no moves")
    assert not envs.step([0])[2][0]


def test_an_illegal_action_names_the_rule_and_moves_no_table():
    envs = gymnasium.make_vec(ID, 3, render_mode="ansi")
    envs.reset(options={"deal": [1, 2, 1]})
    boards = envs.render()
    assert boards[0] == str(Position.deal(1).view())
    with pytest.raises(IllegalMoveError, match="action 1 at table 2: 1>2 is illegal: a card goes"):
        envs.step([0, 0, 1])
    assert envs.render() == boards


@pytest.mark.parametrize("action", [1, -1, -2, 547, 2**40, 0.0, "deal", None, True, [0]])
def test_a_bad_action_is_an_input_error(action):
    env = gymnasium.make(ID)
    env.reset(options={"deal": 1})
    with pytest.raises(InputError, match=r"action|all_moves"):
        env.step(action)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: gymnasium.make(ID, variant="spiderete"),
        lambda: gymnasium.make(ID, suits=[1, 2]),
        lambda: gymnasium.make(ID, reward="shaped"),
        lambda: gymnasium.make(ID).render(),
        lambda: gymnasium.make(ID).reset(seed=1.5),
        lambda: gymnasium.make(ID).reset(options={"dael": 1}),
        lambda: gymnasium.make(ID).reset(options={"deal": 0}),
        lambda: gymnasium.make_vec(ID, 0),
        lambda: gymnasium.make_vec(ID, 2, render_mode="human"),
        lambda: gymnasium.make_vec(ID, 2).reset(seed=[1]),
        lambda: gymnasium.make_vec(ID, 2).reset(options={"deal": [1, 2, 3]}),
        lambda: gymnasium.make_vec(ID, 2).reset(options={"reset_mask": [1, 0]}),
    ],
)
def test_a_bad_setting_is_an_input_error(misuse):
    with pytest.raises(InputError):
        misuse()


def test_any_seed_deals_from_the_training_range(monkeypatch):
    dealt, real = [], pauchok.gym.environments.openings_of
    monkeypatch.setattr(
        "pauchok.gym.environments.openings_of",
        lambda game, deals: dealt.extend(deals) or real(game, deals),
    )
    env = gymnasium.make(ID)
    for seed in (0, 1, -1, np.int64(2), 10**40, None):
        env.reset(seed=seed)
    assert len(set(dealt)) == 6
    assert min(dealt) > 10**9


def test_without_gymnasium_the_import_says_how_to_install_it():
    code = "import sys, pauchok; assert 'numpy' not in sys.modules; sys.modules['gymnasium'] = None"
    command = [sys.executable, "-c", f"{code}; import pauchok.gym"]
    complaint = subprocess.run(command, capture_output=True, text=True).stderr
    assert complaint.splitlines()[-1].endswith('pip install "pauchok[gym]"')
