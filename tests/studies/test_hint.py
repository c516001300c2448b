from itertools import pairwise

import numpy as np
import pytest

from pauchok.engine.game.position import numbered_position
from pauchok.engine.studies.hint.advice import Adviser, _pooled_wins
from pauchok.engine.studies.hint.lost_games import is_proved_lost
from tests.helpers import MAIN_GAMES, board


@pytest.mark.parametrize("deal", [1, 2, 3, 4])
def test_the_recommended_move_heads_the_table_and_is_named(cli, deal):
    text = str(numbered_position(MAIN_GAMES[1], deal))
    advice = cli("hint --board - --samples 12 --format json", stdin=text).json
    assert advice["moves"][0]["move"] == advice["line"][0]
    assert all(a["win_chance"] >= b["win_chance"] for a, b in pairwise(advice["moves"]))


def test_the_text_names_the_cards_and_says_that_moves_are_level(cli):
    position = numbered_position(MAIN_GAMES[1], 1)
    text = cli("hint --board - --samples 12", stdin=str(position)).out
    assert text.startswith("Play ")
    assert "♣ from column" in text or "♥ from column" in text
    assert "No clear difference" in text
    assert "Переложите" in cli("hint --board - --samples 2 --lang ru", stdin=str(position)).out


def test_moves_that_lead_the_recommended_one_share_its_figure():
    wins = {
        name: np.arange(20) < count for name, count in zip("abcd", (10, 14, 11, 5), strict=True)
    }
    assert _pooled_wins(wins, list("abcd")) == [12, 12, 11, 5]


def test_a_game_in_which_no_line_shows_a_card_is_called_lost(cli):
    columns = ["<2C> <3C> <4C> <5C> <6C> TC 9C", "<7C> TC", "KC", "KC", "<2C> <3C> <4C> AC"]
    columns += ["<5C> <6C> <8C> AC", "<8C> <9C> <JC> <JC> <QC> <QC> 7C"]
    text = "\n".join([*columns, "foundations: KC KC"])
    assert cli("hint --board - --suits 1 --samples 2", stdin=text).out.startswith(
        "The game is lost"
    )
    freed = text.replace("<7C> TC", "<7C> 8C").replace("<6C> <8C>", "<6C> <TC>")
    assert not is_proved_lost(Adviser.of(board(freed, suits=1), 0).view)


@pytest.mark.parametrize(
    ("columns", "lost"),
    [
        ("<2C> <3C> AC/4C/5C/6C/7C/8C/KC QC JC TC 9C", False),
        ("KC QC JC TC 9C 8C/-/-/-/-/-/-/stock: AC 2C 3C 4C 5C 6C 7C", True),
    ],
)
def test_a_loss_is_proved_only_if_it_holds_for_all_unseen_cards(columns, lost):
    position = board(f"{columns}/foundations: KC KC KC", suits=1)
    assert is_proved_lost(Adviser.of(position, 0).view) == lost
