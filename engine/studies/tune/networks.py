"""Training the expert's network for one game, calibrating it, and measuring what it gains."""

import dataclasses
import logging
import math
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from pauchok.engine.analysis.calibration import is_calibrated
from pauchok.engine.errors import InputError, whole_number
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.terms import UNDO
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.expert.shipped import network_to_start_from
from pauchok.engine.running.executors import checked_jobs
from pauchok.engine.running.plans import Plan, checked_seconds
from pauchok.engine.running.runner import Runner
from pauchok.engine.studies.tune.tuning import TuningResult, compared, optional_count
from pauchok.engine.training.configs import BATCHES, TrainingConfig
from pauchok.engine.training.deals import LARGEST_SEED
from pauchok.engine.training.odds import CALIBRATION_GAMES, with_fitted_odds
from pauchok.engine.training.resuming import Training, replace_network

TIME_LIMIT = 720  # seconds
_TEST_DEALS = {1: 500, 2: 30}  # by the number of decks
_FEWEST_CALIBRATION_GAMES = 30
# For the sake of memory.
_MOST_DEALS = 800
_LARGEST_BUDGET = 100_000


@dataclass(frozen=True)
class NetworkTuning:
    ending: ClassVar = ".npz"

    player: CompiledPlayer
    training: Training
    test_deals: int

    @classmethod
    def of(
        cls,
        plan: Plan,
        player: CompiledPlayer,
        generations: object,
        budget: object,
        test_deals: object,
        time_limit: object,
    ) -> "NetworkTuning":
        game = plan.games.one_game()
        if player.mode == UNDO:
            raise InputError("training is for honest play. Add undos afterwards.")
        if not game.variant.hides_cards:
            raise InputError(
                f"{game.title} hides no card, so the expert solves it and needs no network."
            )
        config = TrainingConfig.of((game,), whole_number("--seed", plan.seed, 0, LARGEST_SEED))
        deals = optional_count("--deals", plan.deals, _MOST_DEALS)
        config = config._replace(
            batch_size=math.ceil(deals / BATCHES) if deals else config.batch_size,
            budget=optional_count("--budget", budget, _LARGEST_BUDGET) or config.budget,
        )
        most = optional_count("--generations", generations, 10**5)
        usual_seconds = math.inf if most else TIME_LIMIT
        seconds = usual_seconds if time_limit is None else checked_seconds(time_limit)
        start = player.network or network_to_start_from(game)
        tested = optional_count("--test-deals", test_deals, FIRST_TRAINING_DEAL - 1)
        training = Training(config, start, most or math.inf, seconds)
        return cls(player, training, tested or _TEST_DEALS[game.variant.decks])

    def run(self, runner: Runner, target: Path | None) -> TuningResult:
        """With a target, the network is written there, and training resumes from it."""
        (game,), seed = self.training.config.games, self.training.config.seed
        jobs = checked_jobs(runner.jobs)
        games = min(self.test_deals, CALIBRATION_GAMES[game.variant.decks])
        network = self.training.run(target, jobs, runner.progress)
        log = logging.getLogger("pauchok")
        if games >= _FEWEST_CALIBRATION_GAMES and not is_calibrated(game, network):
            log.info(f"Calibrating the network on {games} games.")
            calibrated = with_fitted_odds(network, game, games, seed, jobs)
            network = replace_network(target, network, calibrated)
        log.info(f"Measuring its gain on deals 1–{self.test_deals:,}.")
        tuned = dataclasses.replace(self.player, name=f"{self.player.name} tuned", network=network)
        gain = compared(runner, game, (tuned, self.player), range(1, self.test_deals + 1), seed)
        return TuningResult(tuned, {}, False, 0, gain)
