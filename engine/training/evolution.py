"""CMA-ES over named weights, with a history from which it resumes exactly."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np

Weights = dict[str, float]

POPULATION = 16
_FIRST_STEP = 0.2  # as a share of the scale, which is usually the largest weight
_AVERAGED_GENERATIONS = 8


class Evolution:
    """Proposes weights and learns from their fitness, where higher is better."""

    def __init__(
        self,
        start: Mapping[str, float],
        seed: int,
        history: Sequence[Sequence[float]] = (),
        scale: float = 0,
    ) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            import cma

        self._names = list(start)
        self._scale = scale or max(map(abs, start.values())) or 1.0
        normal = np.random.default_rng(seed).standard_normal
        options = {
            "popsize": POPULATION,
            "randn": lambda *shape: normal(shape),
            "seed": np.nan,
            "verbose": -9,
            # Fitness is noisy, and a full covariance would mostly learn the noise.
            "CMA_diagonal": True,
        }
        # The library needs two dimensions or more, so a lone weight gets an idle companion.
        first = np.array([*start.values(), *[0.0] * (len(start) == 1)]) / self._scale
        self._strategy = cma.CMAEvolutionStrategy(first, _FIRST_STEP, options)
        self._means = [first]
        self.history: list[list[float]] = []
        for fitness in history:
            self.propose()
            self.learn(fitness)

    def _named(self, values: Sequence[float]) -> Weights:
        return {
            n: round(float(v) * self._scale, 4) for n, v in zip(self._names, values, strict=False)
        }

    def propose(self) -> list[Weights]:
        self._proposed = self._strategy.ask()
        return [self._named(values) for values in self._proposed]

    def learn(self, fitness: Sequence[float]) -> None:
        self._strategy.tell(self._proposed, [-value for value in fitness])
        self._means.append(np.array(self._strategy.mean))
        self.history.append(list(fitness))

    @property
    def best(self) -> Weights:
        """The mean of the last few generations' centres: a single winner is mostly lucky."""
        recent = min(_AVERAGED_GENERATIONS, len(self._means) // 4 + 1)
        return self._named(np.mean(self._means[-recent:], axis=0))
