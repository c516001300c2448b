"""The value network in PyTorch, its loss and its optimiser. It is imported only to train."""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel

from pauchok.engine.players.expert.network import DEAL_LEVEL_SCALE, DEALING, bank_count, new_weights
from pauchok.engine.players.expert.network_files import MOST_POINTS_PER_LOGIT, ValueModel, layers_of
from pauchok.engine.training.encoding import EncodedSamples

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_GROUPS_IN_A_MINIBATCH = 400
# The loss is a sum, so with this epsilon an input that few samples have moves slowly. Otherwise it
# would learn their noise.
_ADAM: dict[str, Any] = {"betas": (0.9, 0.995), "eps": 0.2, "weight_decay": 0.006, "fused": True}
_AVERAGED_SHARE = 1 / 6  # of the epochs so far, roughly
_LEAST_VARIANCE = 0.02
_PRIOR_POINTS = 1500  # of the linear score, for each logit of preference


class Minibatch(NamedTuple):
    """Whole groups of rivals. All but `inputs` has a value for each sample."""

    inputs: csr_array  # by sample and input: how often the position has it
    group: Tensor
    rivals: Tensor
    kind: Tensor
    deals: Tensor
    hidden: Tensor
    score: Tensor
    contrast: Tensor
    target: Tensor


def minibatches(samples: EncodedSamples, rng: np.random.Generator) -> Iterator[Minibatch]:
    """One epoch, in a random order."""
    firsts = rng.permutation(np.flatnonzero(samples.labels["rivals"]))
    for start in range(0, len(firsts), _GROUPS_IN_A_MINIBATCH):
        inputs, labels = samples.groups(firsts[start : start + _GROUPS_IN_A_MINIBATCH])
        columns = {name: labels[name].copy() for name in Minibatch._fields[2:]}
        columns["group"] = np.cumsum(labels["rivals"] > 0) - 1
        yield Minibatch(inputs, **{name: _tensor(each) for name, each in columns.items()})


def _tensor(array: Any) -> Tensor:
    return torch.as_tensor(array, device=DEVICE)


def _sparse_product(matrix: csr_array, dense: Tensor) -> Tensor:
    """Every stored value of `matrix` is 1."""
    indices, offsets = _tensor(matrix.indices), _tensor(matrix.indptr[:-1])
    return functional.embedding_bag(indices, dense, offsets, mode="sum")


class _SumOfEmbeddings(torch.autograd.Function):
    """`embedding_bag`, whose own backward pass is ten times slower than this on a processor."""

    @staticmethod
    def forward(context: Any, inputs: csr_array, embeddings: Tensor) -> Tensor:
        context.inputs = inputs
        return _sparse_product(inputs, embeddings.detach())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, _sparse_product(context.inputs.T.tocsr(), gradients[0].contiguous())


class ValueNetwork(nn.Module):
    """What `players/expert/network.py` computes, with the linear score's scale learned too."""

    def __init__(self, model: ValueModel) -> None:
        super().__init__()
        self.start = model
        layers = layers_of(model.weights)
        self.layers = nn.ParameterDict({name: torch.tensor(each) for name, each in layers.items()})
        self.log_scale = nn.Parameter(torch.zeros(()))

    def forward(self, batch: Minibatch) -> Tensor:
        """The log-odds of a win."""
        layers, second = self.layers, self.layers["second_bias"]
        for embeddings, weights in zip(layers["first_layer"], layers["second_layer"], strict=True):
            first = _SumOfEmbeddings.apply(batch.inputs, embeddings)  # type: ignore[no-untyped-call]
            second = second + first.relu() @ weights
        outputs = functional.linear(second.relu(), layers["outputs"], layers["output_bias"])
        correction = outputs.gather(1, batch.kind[:, None].long())[:, 0]
        card_levels = functional.pad(layers["card_levels"].cumsum(0), (1, 0))
        level = card_levels[batch.hidden] + DEAL_LEVEL_SCALE * layers["deal_levels"][batch.deals]
        logits: Tensor = batch.score / self._points_per_logit() + level + correction
        return logits

    def _points_per_logit(self) -> Tensor:
        return (self.start.points_per_logit * self.log_scale.exp()).clamp(1, MOST_POINTS_PER_LOGIT)

    def model(self) -> ValueModel:
        """A copy that the kernels can play."""
        weights = new_weights(bank_count(self.start.weights))
        for name, layer in layers_of(weights).items():
            layer[...] = self.layers[name].numpy(force=True)
        return ValueModel.of(weights, self.start.points, round(self._points_per_logit().item()))


def loss_of(logits: Tensor, batch: Minibatch, prior: float) -> Tensor:
    """Cross-entropy for each chosen end, and squared errors in the differences between rivals.

    A choice depends on those differences alone, so they count `contrast` times as much. `prior`
    leans them toward the planner's preferences, and away from dealing.
    """
    sizes = torch.bincount(batch.group)[batch.group]

    def group_mean(values: Tensor) -> Tensor:
        return torch.zeros_like(values).index_add(0, batch.group, values)[batch.group] / sizes

    entropy = functional.binary_cross_entropy_with_logits(logits, batch.target, reduction="none")
    chances = logits.sigmoid()
    variance = group_mean(chances * (1 - chances)).detach()  # a chance's slope against its logit
    preference = ((batch.score - group_mean(batch.score)) / _PRIOR_POINTS).clamp(-1, 1)
    errors = chances - batch.target - prior * variance * (preference - (batch.kind == DEALING) * 1)
    # Dividing by the variance gives a squared error the gradient that cross-entropy has.
    differences = (errors - group_mean(errors)).square() / (2 * variance + _LEAST_VARIANCE)
    return (entropy * (batch.rivals > 0) + batch.contrast * differences).sum()


def _running_average(average: Tensor, latest: Tensor, epochs: Tensor | int) -> Tensor:
    return average.lerp_(latest, 1 / (1 + _AVERAGED_SHARE * epochs))


class Learner:
    """The network that plays is an average of the latest epochs, so training may stop anywhere."""

    def __init__(self, model: ValueModel) -> None:
        torch.set_num_threads(1)  # the other cores play, and sums keep one order
        self._network = ValueNetwork(model).to(DEVICE)
        self._average = AveragedModel(self._network, avg_fn=_running_average)
        self._optimiser = torch.optim.Adam(self._network.parameters(), **_ADAM)

    def learn(
        self, samples: EncodedSamples, rate: float, prior: float, rng: np.random.Generator
    ) -> ValueModel:
        """One epoch. Returns the network to play with."""
        self._optimiser.param_groups[0]["lr"] = rate
        for batch in minibatches(samples, rng):
            self._optimiser.zero_grad()
            loss_of(self._network(batch), batch, prior).backward()  # type: ignore[no-untyped-call]
            self._optimiser.step()
        self._average.update_parameters(self._network)
        return cast(ValueNetwork, self._average.module).model()
