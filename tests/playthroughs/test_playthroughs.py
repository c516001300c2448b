import pytest

from tests.playthroughs.recording import SUBJECTS, cases_of, play, recorded, revision_of


@pytest.mark.parametrize("subject", SUBJECTS)
def test_play_changes_only_with_a_new_revision(subject):
    revision, lines = recorded(subject)
    assert revision == revision_of(subject), "run: python -m tests.playthroughs.recording"
    assert {str(case): play(case) for case in cases_of(subject)} == lines


@pytest.mark.parametrize("subject", ["random", "greedy", "planner"])
def test_the_yardstick_players_keep_their_released_games(subject):
    assert revision_of(subject) == 1
