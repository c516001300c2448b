import pytest

import pauchok
from tests.playthroughs.recording import SUBJECTS, cases_of, play, recorded, revision_of


@pytest.mark.parametrize("subject", SUBJECTS)
def test_play_changes_only_with_a_new_revision(subject):
    revision, lines = recorded(subject)
    assert revision == revision_of(subject), "run: python -m tests.playthroughs.recording"
    assert {str(case): play(case) for case in cases_of(subject)} == lines


@pytest.mark.parametrize(
    ("player", "totals"),
    [
        ("random", [[0, 10223], [0, 8042], [0, 7097], [0, 7452]]),
        ("greedy", [[51, 4605], [4, 3369], [0, 3024], [15, 4819]]),
        ("planner", [[69, 5711], [32, 5442], [7, 4238], [60, 8027]]),
    ],
)
def test_the_yardstick_players_keep_their_games_whatever_their_revision(player, totals):
    """The wins and the moves in deals 1 to 100 of each main game. No command records these."""
    games = pauchok.run(players=player, deals=100).groupby(["variant", "suits"], observed=True)
    assert games[["won", "move_count"]].sum().to_numpy().tolist() == totals
