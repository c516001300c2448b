"""From an idea to a feature, a comparison, tuning and a figure.

python examples/research.py [DEALS [GENERATIONS]]
"""

import sys

import pauchok

DEALS = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
GENERATIONS = int(sys.argv[2]) if len(sys.argv) > 2 else 20


# The idea: two columns that end in the same rank offer the same move twice, so one is wasted.
@pauchok.feature
def twin_tops(table):
    """Pairs of columns that end in the same rank."""
    twins = 0
    for left in range(table.columns):
        for right in range(left):
            if table.height(left) and table.height(right):
                twins += table.rank(left, -1) == table.rank(right, -1)
    return twins


# Try it as plain Python, on a position that can be checked by eye.
position = pauchok.Position.deal(1, "spiderette", 1)
print(position.view(), f"twin_tops: {twin_tops(position)}", sep="\n")

# Guess a weight, and compare on the same deals.
game = {"variants": "spiderette", "suits": 1}
players = {"plain": "greedy", "guessed": "greedy:twin_tops=-0.3"}
print(pauchok.compare(players=players, deals=DEALS, **game).to_string())

# Let tuning look for a better weight, on deals that no comparison uses.
tuned = pauchok.tune(
    players["guessed"],
    variant="spiderette",
    suits=1,
    only="twin_tops",
    generations=GENERATIONS,
    deals=max(DEALS // 10, 1),
    test_deals=DEALS,
)
print(f"tuned weight: {tuned.values['twin_tops']}")

# Draw all three against each other.
comparison = pauchok.compare(players=players | {"tuned": tuned.player}, deals=DEALS, **game)
pauchok.plot_differences(comparison).savefig("twin-tops.png")
