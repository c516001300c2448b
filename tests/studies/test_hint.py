from itertools import pairwise

import numpy as np
import pytest

from pauchok.engine.formats.boards import parse_board
from pauchok.engine.game.position import Position, numbered_position
from pauchok.engine.game.variants import Game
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


def klondike_hint(cli, text, flags=""):
    return cli(f"hint --board - --variant klondike --samples 3 {flags}", stdin=text)


def test_a_hint_is_the_same_whatever_the_unturned_stock_holds(cli):
    position = Position.deal(3, "klondike", 4)
    position.push("deal")
    *columns, stock, waste = str(position).split("\n")
    reversed_stock = "stock: " + " ".join(stock.split()[:0:-1])
    boards = ["\n".join([*columns, each, waste]) for each in (stock, reversed_stock, "stock: 23")]
    assert len({klondike_hint(cli, text, "--format json").out for text in boards}) == 1


def test_a_hint_deals_to_a_card_that_it_remembers_and_names_it(cli):
    text = "KH\n-\n-\n-\n-\n-\n-\nstock: QH JH TH\npass: 2\nfoundations: KC KS 9H KD"
    advice = klondike_hint(cli, text, "--rule cards_return=false").out
    assert advice.startswith("This line wins for certain.")
    assert "Deal 3 times, until the 10♥ is on top of the waste." in advice


def test_a_line_ends_at_the_first_card_that_the_board_has_forgotten(cli):
    text = "KH\n-\n-\n-\n-\n-\n-\nstock: 1\nwaste: ?? TH\npass: 2\nfoundations: KC KS 9H KD"
    assert len(klondike_hint(cli, text, "--format json").json["line"]) == 1
    assert "leaves out cards" in klondike_hint(cli, text).out


def test_going_round_a_stock_with_nothing_to_play_is_a_lost_game():
    columns = "<AH> <2H> <3H> <4H> <5H> <6H> <7H> 8H/TH/JH/QH/-/-/-"
    text = f"{columns}/stock: 9H KH/foundations: KC KS KD".replace("/", "\n")
    game = Game.of("klondike", 4, "cards_return=false")
    assert is_proved_lost(parse_board(text + "\npass: 2", game).view())
    assert not is_proved_lost(parse_board(text, game).view())
