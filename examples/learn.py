"""Learns Spiderette by actor-critic: python examples/learn.py [SUITS [UPDATES [TEST_DEALS]]]"""

import sys

import gymnasium
import numpy as np
import torch
from torch import nn
from tqdm import trange

import pauchok.gym

WIDTH, TABLES, HORIZON, GAMMA, LAMBDA = 32, 256, 8, 0.99, 0.9
# Source, target and cards, by action. The deal is taken as a move of no cards.
MOVES = np.array([[part or 0 for part in move] for move in pauchok.Position.deal(1).all_moves])


def describe(columns, heights):
    """A few numbers for each column, as it would be if it were cut down to this height."""
    levels = heights[..., None] - 1 - np.arange(14)
    cards = np.take_along_axis(columns, levels, -1) * (levels >= 0)  # from the top one down
    ranks, top = ((cards - 1) % 13 + 1) * (cards > 0), cards[..., 0]
    descends = (np.diff(ranks) == 1) & (ranks[..., :-1] > 0)
    run = (descends & (np.diff(cards) == 1)).argmin(-1) + 1
    hidden, breaks = (columns < 0).sum(-1), (cards > 0).sum(-1) - descends.sum(-1)
    sizes = [run / 6, hidden / 3, breaks / 3, descends.argmin(-1) / 6, ranks[..., 0] / 13]
    flags = [top == 0, top < 0, heights == run + hidden, ranks[..., 0] + run == 14]
    return torch.tensor(np.stack(sizes + flags, -1), dtype=torch.float32), top


def mlp(inputs, outputs):
    return nn.Sequential(nn.Linear(inputs, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, outputs))


class Agent(nn.Module):
    """Scores each legal move from the two columns that it touches, and a summary of the table."""

    def __init__(self):
        super().__init__()
        self.column, self.table = mlp(9, WIDTH), mlp(WIDTH + 1, WIDTH)
        self.actor, self.critic = mlp(4 * WIDTH + 3, 1), mlp(WIDTH, 1)

    def forward(self, observations, masks):
        columns, stock = observations[:, :7], torch.tensor(observations[:, 7] < 0).float()
        numbers, tops = describe(columns, heights := (columns != 0).sum(2))
        each = self.column(numbers)
        summary = self.table(torch.cat([each.mean(1), stock.mean(1, keepdim=True)], 1))
        table, action = np.divmod(np.flatnonzero(masks != 0), len(MOVES))
        source, target, count = MOVES[action].T
        cut = heights[table, source] - count
        left = self.column(describe(columns[table, source], cut)[0])
        in_suit = tops[table, target] == columns[table, source, cut] + 1
        move = torch.tensor(np.stack([count == 0, count / 6, in_suit & (count > 0)], 1)).float()
        touched = torch.cat([each[table, source], left, each[table, target]], 1) * (1 - move[:, :1])
        slot = np.arange(len(table)) - np.searchsorted(table, table)  # among its legal moves
        logits = torch.full((len(masks), slot.max() + 1), -1e9)
        logits[table, slot] = self.actor(torch.cat([touched, move, summary[table]], 1))[:, 0]
        return torch.distributions.Categorical(logits=logits), self.critic(summary)[:, 0]

    def choose_batch(self, observations, masks, rngs):
        chances, legal = self(observations, masks)[0].probs.tolist(), [*map(np.flatnonzero, masks)]
        return [rng.choices(legal[n], chances[n][: len(legal[n])])[0] for n, rng in enumerate(rngs)]


def train(agent, envs, updates):
    optimiser = torch.optim.Adam(agent.parameters(), 0.005)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, updates)
    observations, info = envs.reset(seed=0)
    for _ in trange(updates):
        steps, loss, advantage = [], 0, 0
        for _ in range(HORIZON):
            policy, value = agent(observations, masks := info["action_mask"])
            actions = (masks.cumsum(1) > (slot := policy.sample()).numpy()[:, None]).argmax(1)
            observations, reward, terminated, truncated, info = envs.step(actions)
            reward, going = 5 * reward + 2.5 * info["won"], ~(terminated | truncated)
            steps.append((policy, slot, value, torch.tensor(reward), torch.tensor(going)))
        later = agent(observations, info["action_mask"])[1].detach()
        for policy, slot, value, reward, going in reversed(steps):
            target = reward + GAMMA * going * (later + LAMBDA * advantage)
            advantage, later = target - value.detach(), value.detach()
            gain = policy.log_prob(slot) * advantage / advantage.std() + 0.01 * policy.entropy()
            loss += ((value - target) ** 2 - gain).mean() / HORIZON
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(agent.parameters(), 1)
        optimiser.step()
        schedule.step()


def main(suits=1, updates=1000, test_deals=1000):
    torch.manual_seed(0)
    settings = {"suits": suits, "reward": "progress", "max_episode_steps": 300}
    train(agent := Agent(), gymnasium.make_vec("pauchok/Patience-v0", TABLES, **settings), updates)
    games = pauchok.run("spiderette", suits, [agent, "greedy", "random"], deals=test_deals)
    print(pauchok.summary(games).to_string(), pauchok.compare(games).to_string(), sep="\n\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
