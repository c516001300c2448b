"""One table, and many at once, behind Gymnasium's two interfaces."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from pauchok.engine.environment.batch import Batch, Masks
from pauchok.engine.environment.episodes import (
    Dealer,
    Episodes,
    Transition,
    openings_of,
    training_deal,
)
from pauchok.engine.errors import IllegalMoveError, InputError, whole_number
from pauchok.engine.game.arrays import Cells, all_moves
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.gym import arguments
from pauchok.gym.spaces import BatchActions, TableActions, observation_space

Info = dict[str, Any]

MOST_TABLES = 2**17
MOST_THREADS = 256


def _check_started(episodes: Episodes) -> None:
    if not episodes.is_started.all():
        raise ResetNeeded("no cards are dealt yet. Call reset() first.")


def _boards(episodes: Episodes, render_mode: str | None) -> tuple[str, ...]:
    if render_mode is None:
        raise InputError('to render, make the environment with render_mode="ansi".')
    _check_started(episodes)
    return tuple(str(episodes.batch.view(row)) for row in episodes.batch.rows.tolist())


class PatienceEnv(gymnasium.Env[Cells, np.int64]):
    """A patience as an honest player sees it. An action is a place in `all_moves`."""

    metadata = {"render_modes": arguments.RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        variant: str | Path | None = None,
        suits: int | None = None,
        rules: str | list[str] | None = None,
        reward: str = "win",
        render_mode: str | None = None,
    ) -> None:
        game = GameChoice(variant, suits, rules).one_game()
        self.render_mode = arguments.checked_render_mode(render_mode)
        self.all_moves = all_moves(game.rules)
        self.observation_space = observation_space(game.rules)
        self._episodes = Episodes(Batch(game, 1), reward)
        self.action_space = self._actions = TableActions(self._episodes.masks)

    def _unbatched(self, transition: Transition) -> tuple[Cells, float, bool, bool, Info]:
        observations, rewards, terminated, truncated, infos = transition
        info = {name: values[0] for name, values in infos.items()} | {"won": infos["won"].item()}
        return observations[0], rewards.item(), terminated.item(), truncated.item(), info

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Cells, Info]:
        """Deal from the training range, or else the deal that `options={"deal": N}` names."""
        named = arguments.checked_options(options, ["deal"]).get("deal")
        super().reset(seed=arguments.checked_seed(seed))
        deal = training_deal(self.np_random) if named is None else parse_deal_number(named)
        batch = self._episodes.batch
        self._episodes.start(batch.rows, openings_of(batch.game, [deal]))
        observation, *_, info = self._unbatched(self._episodes.show())
        return observation, info

    def step(self, action: np.int64 | int) -> tuple[Cells, float, bool, bool, Info]:
        _check_started(self._episodes)
        if self._episodes.is_over[0]:
            raise ResetNeeded("the episode is over. Call reset() for another.")
        actions = arguments.checked_actions(action, ())
        try:
            self._episodes.check(actions)
        except IllegalMoveError:
            if action is not self._actions.drawn:
                raise
            # It was sampled for an earlier table, as Gymnasium's checker does before a reset.
            return self._unbatched(self._episodes.show())
        self._actions.drawn = None
        return self._unbatched(self._episodes.step(actions))

    def action_masks(self) -> Masks:
        _check_started(self._episodes)
        return np.array(self._episodes.masks[0])

    def render(self) -> Any:
        return _boards(self._episodes, self.render_mode)[0]


class PatienceVectorEnv(VectorEnv[Cells, Any, Any]):
    """Many tables in one compiled step. One whose episode has ended is dealt anew by the next."""

    metadata = PatienceEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        variant: str | Path | None = None,
        suits: int | None = None,
        rules: str | list[str] | None = None,
        reward: str = "win",
        render_mode: str | None = None,
        max_episode_steps: int = MOVE_LIMIT,
        jobs: int = 1,
    ) -> None:
        game = GameChoice(variant, suits, rules).one_game()
        self.num_envs = whole_number("num_envs", num_envs, 1, MOST_TABLES)
        self.render_mode = arguments.checked_render_mode(render_mode)
        self.all_moves = all_moves(game.rules)
        self.single_observation_space = observation_space(game.rules)
        self.single_action_space = gymnasium.spaces.Discrete(len(self.all_moves))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        move_limit = whole_number("max_episode_steps", max_episode_steps, 1, MOVE_LIMIT)
        threads = whole_number("jobs", jobs, 1, MOST_THREADS)
        self._episodes = Episodes(Batch(game, self.num_envs, move_limit, threads), reward)
        self.action_space = BatchActions(self._episodes.masks)
        self._dealer = Dealer(game, self.num_envs)

    def _with_flags(self, transition: Transition) -> Transition:
        """Beside each key of an info, Gymnasium has `_key`, which marks the tables that have it."""
        flags = {f"_{name}": np.ones(self.num_envs, np.bool_) for name in transition.info}
        return transition._replace(info=transition.info | flags)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Cells, Info]:
        """`options` may hold `deal`, one or a list, and Gymnasium's `reset_mask`."""
        given = arguments.checked_options(options, ["deal", "reset_mask"])
        rows = arguments.tables_to_reset(given.get("reset_mask"), self.num_envs)
        seeds, named = arguments.table_seeds(seed, self.num_envs), given.get("deal")
        deals = None if named is None else arguments.table_deals(named, self.num_envs)
        if len(rows) < self.num_envs:
            _check_started(self._episodes)
        super().reset(seed=seeds[0])
        for row in rows:
            if (table_seed := seeds[row]) is not None:
                self._dealer.seed(row, table_seed)
        game = self._episodes.batch.game
        openings = self._dealer.openings(rows) if deals is None else openings_of(game, deals)[rows]
        self._episodes.start(rows, openings)
        transition = self._with_flags(self._episodes.show())
        return transition.observations, transition.info

    def step(self, actions: Any) -> tuple[Cells, Any, Any, Any, Info]:
        """If any action is illegal, no table moves."""
        _check_started(self._episodes)
        checked = arguments.checked_actions(actions, (self.num_envs,))
        self._episodes.check(checked)
        if len(over := np.flatnonzero(self._episodes.is_over)):
            self._episodes.start(over, self._dealer.openings(over))
        return self._with_flags(self._episodes.step(checked))[:]

    def action_masks(self) -> Masks:
        _check_started(self._episodes)
        return self._episodes.masks.copy()

    def render(self) -> Any:
        return _boards(self._episodes, self.render_mode)

    def close_extras(self, **_: Any) -> None:
        self._episodes.batch.close()
