"""The judge: a view's chance of a win, a move's, and the best line."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pauchok.engine.analysis.calibration import calibrated
from pauchok.engine.analysis.outcomes import (
    Outcomes,
    guess_last_cards,
    other_openings,
    outcomes_of,
    table_after,
)
from pauchok.engine.analysis.searches import (
    RatedLine,
    appraise,
    moves_to_end,
    planned_lines,
    solved_line,
)
from pauchok.engine.game.position import packed
from pauchok.engine.game.table import Table
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import is_all_known
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.players.ends import best_value
from pauchok.engine.players.expert.assembly import new_rollout_search
from pauchok.engine.players.expert.lookahead import RolloutSearch
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.expert.shipped import model_in, network_of, shipped_model
from pauchok.engine.players.planner import WIN
from pauchok.engine.search.families import is_main_game

REVISION = 3  # raise it when the same effort would give other chances
_REVISED_ELSEWHERE = 1  # further revisions, which left the main games as they were

_OPENINGS = 16
_CLOSE = 0.1  # a line that the network puts this far behind the best is not looked into
_NO_LINE = RatedLine(0.0, [])


class Effort(NamedTuple):
    """Budgets count positions. The first three serve luck, and the rest the best line."""

    samples: int = 32  # imagined deals
    search: int = 100  # after each imagined card or deal
    endgame: int = 1500  # in its place, once nothing is hidden
    lines: int = 4
    line_search: int = 2000
    line_endgame: int = 100_000


QUICK = Effort(samples=12, search=40, endgame=600, lines=2, line_search=400, line_endgame=20_000)


def judge_revision(game: Game) -> int:
    return REVISION + (0 if is_main_game(game) else _REVISED_ELSEWHERE)


class Judge:
    """One thread's judge. Every method takes a view, and gives the same answer for the same one."""

    def __init__(
        self, game: Game, effort: Effort, stop: Bytes, network: NetworkFile | None = None
    ) -> None:
        """`network` takes the place of the nearest shipped one."""
        model = model_in(network) if network else shipped_model(network_of(game))

        def new_search(search: int, endgame: int, lines: int) -> RolloutSearch:
            budget = endgame * game.variant.decks**2
            return new_rollout_search(game, model, search, budget, stop, lines)

        self.game = game
        self._network = network
        self._samples = effort.samples
        self._quick = new_search(effort.search, effort.endgame, 1)
        self._deep = new_search(effort.line_search, effort.line_endgame, effort.lines)
        self._expected: dict[tuple[bytes, int], float] = {}

    def _appraise(self, search: RolloutSearch, views: Bytes) -> NDArray[np.float64]:
        chances = np.zeros(len(views), np.float32)
        if len(views):
            appraise(search, self.game.rules, views, np.zeros(1, np.uint64), chances)
        return chances.astype(np.float64)

    def _chances(self, views: Bytes) -> NDArray[np.float64]:
        """With only the last cards hidden, half the chance is the solver's, on two guesses."""
        chances = self._appraise(self._quick, views)
        near_the_end, forwards = guess_last_cards(self.game.rules, views, backwards=False)
        if len(forwards):
            _, backwards = guess_last_cards(self.game.rules, views, backwards=True)
            solved = self._appraise(self._quick, forwards) + self._appraise(self._quick, backwards)
            chances[near_the_end] = chances[near_the_end] / 2 + solved / 4
        return chances

    def _mean(self, outcomes: Outcomes) -> float:
        return float(np.sum(self._chances(outcomes.views) * outcomes.probabilities))

    def chance(self, view: Table) -> float:
        return float(self._chances(packed(view))[0])

    def expected(self, view: Table, move: int) -> float:
        """The mean of `chance` over all that the move might show."""
        key = view.tobytes(), move
        if key not in self._expected:
            outcomes = outcomes_of(self.game.rules, view, move, self._samples)
            self._expected[key] = self._mean(outcomes)
        return self._expected[key]

    def expected_opening(self, view: Table) -> float:
        """The mean of `chance` over the openings that might have been dealt in place of this."""
        return self._mean(other_openings(self.game, view, _OPENINGS))

    def calibrated(self, view: Table, chance: float) -> float:
        """From the network's own odds to the expert's."""
        return calibrated(self.game, view, chance, self._network)

    def forget(self) -> None:
        """Free what was kept for one game."""
        self._expected.clear()

    def best_line(self, view: Table) -> RatedLine:
        (chance,) = self._appraise(self._deep, packed(view))
        if is_all_known(self.game.rules, view):
            return solved_line(self._deep.tree) if chance else _NO_LINE
        if best_value(self._deep.planner.ends) == WIN:
            return RatedLine(1.0, moves_to_end(self._deep.planner, self.game.rules, 0))
        best = _NO_LINE
        for opinion, moves in planned_lines(self._deep.planner, self.game.rules):
            if opinion > best.chance - _CLOSE:
                before = table_after(self.game.rules, view, moves[:-1])
                found = RatedLine(self.expected(before, moves[-1]), moves)
                best = found if found.chance > best.chance or not best.moves else best
        return best
