import json
import re

import pytest

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import numbered_position
from pauchok.engine.game.variants import Game
from pauchok.reports.language import speaking
from pauchok.reports.move_words import move_story, walk
from pauchok.reports.stepper.page import frames

START = numbered_position(Game.of("spiderette", 4), 1)
PHONE = {"width": 360, "height": 740}


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page offline at a phone's width, and fails on any error or request."""
    trouble = []

    def open_page(html):
        (tmp_path / "page.html").write_text(html, "utf-8")
        page, address = browser.new_page(viewport=PHONE, offline=True), tmp_path / "page.html"
        page.on("pageerror", trouble.append)
        page.on("request", lambda sent: sent.url == address.as_uri() or trouble.append(sent.url))
        page.goto(address.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        return page

    yield open_page
    assert trouble == []


def test_a_move_is_told_with_its_cards():
    (step,) = walk(START, [Move.parse("4>5")])
    story = "Move the 4♣ from column 4 onto the 5♣ in column 5. That turns up the 5♠."
    assert move_story(*step) == story
    with speaking("ru"):
        assert move_story(*step).startswith("Переложите 4♣")


def test_frames_mark_what_changed_and_name_no_hidden_card():
    shown = frames(START, [Move.parse("4>5"), Move.parse("deal")])

    def marked(frame, style):
        return [card[0] for column in frame["columns"] for card in column if style in card]

    assert (marked(shown[1], "moved"), marked(shown[1], "turned")) == (["4♣"], ["5♠"])
    assert marked(shown[2], "moved") == ["4♥", "A♣", "4♦", "7♠", "3♠", "10♦", "4♠"]
    assert len(set(re.findall(r"\w+[♣♠♥♦]", json.dumps(shown, ensure_ascii=False)))) == 7 + 1 + 7


def test_a_solution_names_its_cards_and_can_be_replayed(cli):
    text = cli("solve 1").out
    assert re.search(r"Move the \w+[♣♥] from column", text)
    assert cli("replay 1 --moves - --format json", stdin=text).json["won"]
    assert "one solution" in cli.error("solve --deals 2 --format html")


@pytest.mark.parametrize(
    "command",
    ["play 1 --player greedy --variant mrs-mop", "solve 1", "replay 1 --moves - --lang ru"],
)
def test_the_arrow_keys_step_through_a_game(cli, visit, command):
    page = visit(cli(f"{command} --format html", stdin="4>5 3>5 deal").out)
    opening = page.inner_text("#stepper .table")
    page.keyboard.press("ArrowRight")
    assert re.match(r"(Move|Ход) 1 ", page.inner_text("#step-text"))
    assert page.locator(".card.moved").count() >= 1
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#stepper .table") == opening
    clipped = "[...document.querySelectorAll('.card')].some(c => c.scrollWidth > c.clientWidth + 1)"
    assert not page.evaluate(clipped)


def test_the_page_shows_the_waste_of_each_step_and_lists_deals_in_a_row_as_one(cli, visit):
    command = "replay 1 --variant klondike-by-threes --moves - --format html"
    page = visit(cli(command, stdin="6>f deal x4 deal x5").out)
    page.click("summary")
    assert page.locator("#stepper li").count() == 2
    page.click("text=deal x9")
    assert (page.inner_text(".stock"), page.inner_text(".waste")) == ("24", "")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text(".waste").split() == ["9♣", "2♥", "6♥"]


def test_a_click_on_a_reviews_curve_goes_to_that_move(cli, visit, tmp_path):
    name = "</script><b>x"
    moves = cli("play 7 --player greedy --format json").json["moves"]
    (tmp_path / "log.jsonl").write_text(json.dumps({"player": name, "deal": 7, "moves": moves}))
    page = visit(cli("review --games log.jsonl --budget 50000 --format html --player", [name]).out)
    assert name in page.inner_text("h1")
    mistake = page.locator(".mark.mistake").last
    mistake.click()
    step = mistake.get_attribute("data-step")
    assert page.inner_text("#step-text").startswith(f"Move {step} of")
    assert "Better was" in page.inner_text("#step-text")
    assert page.get_attribute("#cursor", "x1") == step
    page.click("#curve", position={"x": page.locator("#curve").bounding_box()["width"] - 1, "y": 1})
    assert page.inner_text("#step-text").startswith(f"Move {len(moves)} of")
