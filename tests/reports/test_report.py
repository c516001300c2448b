import html
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import pauchok
from pauchok.cli.main import invoke
from pauchok.engine.players.fitting.fits import Fits
from pauchok.engine.players.tips.shipped import shipped_tips
from pauchok.engine.running.frames import ADJUSTED_COLUMNS, SUMMARY_COLUMNS
from pauchok.engine.running.tasks import Play, Solve
from pauchok.engine.studies.difficulty import design
from pauchok.engine.studies.difficulty.mobility import CountMobility
from pauchok.reports.page import building
from tests.helpers import ROOT

ODD_NAME = "<b>$x$"
SVG_TEXT = "{http://www.w3.org/2000/svg}text"


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "odd.toml").write_text(f"name = '{ODD_NAME}'\nbase = 'greedy'\ninherit = true")
    return (
        "report --deals 20 --suits 2,4 --variant spiderette --budget 20000 --quiet "
        f"--player {folder}/odd.toml --out {folder}/out"
    ).split()


@pytest.fixture(scope="module")
def report(arguments):
    assert invoke(arguments) == 0
    return Path(arguments[-1])


@pytest.fixture(autouse=True)
def svg_only(monkeypatch):
    """Drawing is most of a report's time. The shared report comes first, and has its PNG too."""
    monkeypatch.setattr(building, "FIGURE_FORMS", ["svg"])


@pytest.fixture
def no_play(monkeypatch):
    for task in (Play, CountMobility, Solve):
        monkeypatch.delattr(task, "work")


@pytest.fixture(scope="module")
def russian(report):
    """The English files as they were before the Russian report was added."""
    before = {path: path.read_bytes() for path in report.rglob("*.*") if path.is_file()}
    with pytest.MonkeyPatch.context() as patch:
        for task in (Play, CountMobility, Solve):
            patch.delattr(task, "work")
        patch.setattr(building, "FIGURE_FORMS", ["svg"])
        assert pauchok.report(report, lang="ru") == report / "index.ru.html"
    return before


def prose(path):
    page = path.read_text("utf-8")
    return re.sub(r"<(script|style|code|pre)>.*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)


def svg_text(path):
    return " ".join(each.text or "" for each in ElementTree.parse(path).iter(SVG_TEXT))


def test_every_figure_and_table_is_saved_beside_the_page(report):
    for name in ("overview", "ladder", "tip-lists", "tips", "luck-and-skill", "house-rules"):
        assert (report / f"figures/{name}.png").exists()
        assert "Spiderette" in svg_text(report / f"figures/{name}.svg")
    ladder = pd.read_csv(report / "tables/ladder.csv")
    assert list(ladder) == [*SUMMARY_COLUMNS, *ADJUSTED_COLUMNS]
    assert set(ladder.dropna()["player"]) == {"expert"}
    assert set(ladder["player"]) == {*design.LADDER, ODD_NAME}
    assert len(pd.read_csv(report / "tables/tips.csv")) == 12
    assert pd.read_csv(report / "tables/changes.csv")["fitted"].all()
    claims = pd.read_csv(report / "tables/claims.csv", index_col="claim")
    assert claims.loc["9", "measurement"].count("20 deals") == 2


def test_the_sheet_and_the_plot_show_what_the_tips_command_measures(cli, report):
    lists = pd.read_csv(report / "tables/tip-lists.csv").query("suits == 2")
    page = prose(report / "index.html")
    for advice in ("best", "folk"):
        found = cli(
            f"tips tips:advice={advice} --variant spiderette --suits 2 --deals 20 --format json"
        )
        sheet = found.json
        (row,) = lists.query(f"advice == '{advice}' and tips == {len(sheet['tips'])}").itertuples()
        assert (row.games, row.win_rate) == (20, pytest.approx(sheet["win_rate"]))
        assert all(html.escape(tip["sentence"]) in page for tip in sheet["tips"])
    assert "Expert player (20 deals)" in svg_text(report / "figures/tip-lists.svg")


def test_the_casual_player_is_called_a_model_wherever_it_is_shown(report):
    texts = [prose(report / "index.html"), prose(report / "cards/spiderette-2.html")]
    figures = ("figures/overview.svg", "figures/ladder.svg", "cards/spiderette-2.svg")
    for text in [*texts, *(svg_text(report / name) for name in figures)]:
        assert "is a model, and has not been checked against real people" in text
    players = json.loads((report / "cards/spiderette-2.json").read_text())["players"]
    assert [each["player"] for each in players if each["model"]] == ["casual"]


def test_a_report_without_rule_changes_plays_no_other_rules(cli, tmp_path):
    for name in ("tips", "casual"):  # a user's players keep their names
        (tmp_path / f"{name}.toml").write_text("base = 'greedy'\ninherit = true")
    players = "--player tips.toml --player casual.toml"
    cli("report --variant spiderette --suits 1 --deals 2 --no-rule-changes --out short", players)
    assert set(pauchok.load("short")["rules"]) == {"standard"}
    page = pauchok.report("short").read_text()
    assert "Change one rule" not in page
    assert "--no-rule-changes" in page
    assert "is a model" not in page


def test_klondike_is_shown_beside_spidike_and_in_no_other_section(cli, tmp_path, request):
    cli("report --variant spidike --deals 3 --budget 5000 --no-rule-changes --out spidike")
    folder = tmp_path / "spidike"
    page = (folder / "index.html").read_text()
    assert "Klondike by Threes" in svg_text(folder / "figures/overview.svg")
    assert "How hard is Spidike?" in page
    assert [path.name for path in (folder / "cards").glob("*.json")] == ["spidike-4.json"]
    claims = pd.read_csv(folder / "tables/claims.csv", index_col="claim")
    assert claims.loc[["12a", "12b"], "measured"].all()
    request.getfixturevalue("no_play")
    assert pauchok.report(folder).read_text() == page
    assert "How hard is Klondike?" in pauchok.report(folder, variants="klondike").read_text()


def test_a_second_report_reuses_what_is_stored(report, arguments, no_play):
    page = (report / "index.html").read_text()
    (report / "index.html").unlink()
    assert invoke(arguments) == 0
    assert (report / "index.html").read_text() == page


def test_the_folder_alone_gives_the_same_page_whatever_tips_ship_now(report, no_play, monkeypatch):
    monkeypatch.setattr(Fits, "tips", lambda _, game, *options: shipped_tips(game, 1))
    page = (report / "index.html").read_text()
    (report / "index.html").unlink()
    assert invoke(["report", str(report), "--quiet"]) == 0
    assert (report / "index.html").read_text() == page


def test_a_russian_report_leaves_every_other_file_as_it_was(russian):
    assert [path for path, data in russian.items() if path.read_bytes() != data] == []


def test_a_russian_report_has_no_english_prose(report, russian):
    texts = [prose(report / "index.ru.html"), prose(report / "cards/spiderette-2.ru.html")]
    texts += map(svg_text, [*report.glob("figures/*.ru.svg"), *report.glob("cards/*.ru.svg")])
    text = " ".join(texts)
    names = {"pauchok", "PySolFC", "deal", "undos", "back", *design.LADDER}
    assert set(re.findall(r"(?<![\w&])[A-Za-z]{4,}\b", text)) <= names
    assert not re.search(r"\d\.\d+\s?%", text)


def test_a_card_holds_the_reports_own_figures(report):
    card = json.loads((report / "cards/spiderette-2.json").read_text())
    ladder = pd.read_csv(report / "tables/ladder.csv").query("suits == 2")
    assert [player["wins"] for player in card["players"]] == ladder["wins"].tolist()
    assert (card["format_version"], card["winnable"]["deals"]) == (1, 20)
    best = f"{ladder.set_index('player').loc['expert', 'adjusted']:.0%}"
    paragraph = ElementTree.fromstring((report / "cards/spiderette-2.html").read_text())
    assert (paragraph.tag, len(paragraph)) == ("p", 0)
    assert best in paragraph.text
    assert best in svg_text(report / "cards/spiderette-2.svg")


@pytest.mark.parametrize(
    "command",
    [
        "run --player random --suits 4 --deals 1 --no-plot",
        "solve --suits 1 --deals 2 --budget 9000 --no-plot",
        "grade --deals 2 --budget 9",
    ],
)
def test_any_stored_run_gives_a_modest_report_without_playing(cli, tmp_path, request, command):
    cli(command, "--out results")
    request.getfixturevalue("no_play")
    cli("report results")
    text = prose(tmp_path / "results/index.html")
    assert "These results hold no" in text
    assert not re.search(r"\b(nan|None|inf)\b", text)


def published(folder):
    paths = [folder / "index.html", *folder.glob("cards/*"), *folder.glob("tables/*")]
    return " ".join(path.read_text("utf-8") for path in [*paths, *folder.glob("figures/*.svg")])


def test_picked_deals_stay_out_of_the_figures_of_fair_ones(cli, tmp_path):
    run = "run --variant spiderette --suits 1 --player greedy --no-plot"
    cli(run, "--deals 60 --out all")
    plays = pauchok.load("all")
    (tmp_path / "easy.txt").write_text("\n".join(map(str, plays.query("won and deal > 20").deal)))
    cli(run, "--deals 20 --out both")
    cli(run, "--deals-from easy.txt --out both")
    cli("report both")
    fair, easy = plays["won"][:20], plays["won"][20:].sum()
    card = (tmp_path / "both/cards/spiderette-1.html").read_text()
    assert f"won {fair.mean():.0%} of 20 deals" in card
    assert "Fair shuffles" in svg_text(tmp_path / "both/figures/overview.svg")
    assert "Deals from easy.txt" in prose(tmp_path / "both/index.html")
    ladder = pd.read_csv(tmp_path / "both/tables/ladder.csv")[["population", "games", "wins"]]
    assert ladder.to_numpy().tolist() == [["fair", 20, fair.sum()], ["easy.txt", easy, easy]]


def test_the_solver_is_asked_about_a_stored_game_that_nobody_won(cli, tmp_path):
    (tmp_path / "shut.toml").write_text("base = 'simple-simon'\nbuild = 'alternate-colours'")
    cli("run --variant shut.toml --player greedy --deals 10 --no-plot --out shut")
    cli("report shut")
    card = (tmp_path / "shut/cards/shut-4.html").read_text()
    assert "played 10 deals and won none" in card
    assert "the solver found no win in 10 deals" in card


def test_a_person_from_a_log_is_named_only_when_asked(cli, tmp_path):
    rows = "".join(f"Zelda,spiderette,2,{deal},deal\n" for deal in range(1, 5))
    (tmp_path / "Zelda.csv").write_text(f"player,variant,suits,deal,moves\n{rows}")
    cli("review --games Zelda.csv --player greedy --out log")
    cli("report log --out site")
    assert "Zelda" not in published(tmp_path / "site")
    assert "People in the log" in prose(tmp_path / "site/index.html")
    assert "people" not in (tmp_path / "site/cards/spiderette-2.json").read_text()
    cli("report log --player Zelda")
    assert "Zelda" in (tmp_path / "log/cards/spiderette-2.html").read_text()


def test_the_page_shows_no_folder_of_its_makers_machine(report):
    assert "--player odd.toml" in published(report)
    assert str(report.parent) not in published(report)


def test_a_folder_of_the_first_release_gives_a_report(cli, tmp_path, no_play):
    shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / "old")
    cli("report old")
    ladder = pd.read_csv(tmp_path / "old/tables/ladder.csv")
    assert ladder["wins"].sum() == pauchok.load("old")["won"].sum()


def test_a_users_game_is_reported_by_the_players_that_run_uses(cli, tmp_path):
    (tmp_path / "Six.toml").write_text(
        "title = '<i>Six'\nbase = 'spiderette'\ncolumns = [2, 2, 2, 3, 3, 3]\nsuits = [1]"
    )
    command = "report --variant Six.toml --deals 2 --budget 2000 --no-rule-changes --out six"
    cli(command)
    stored = cli("run --variant Six.toml --player greedy --deals 2 --format json").json[0]
    ladder = pd.read_csv(tmp_path / "six/tables/ladder.csv", index_col="player")
    assert ladder.loc[stored["player"], "wins"] == stored["wins"]
    page = (tmp_path / "six/index.html").read_text()
    assert "How hard is &lt;i&gt;Six?" in page
    assert not re.search("Spiderette|Spidike", prose(tmp_path / "six/index.html"))
    (tmp_path / "Six.toml").write_text("base = 'spiderette'\ncolumns = [2, 3]\nsuits = [1]")
    assert "columns" in cli.error(command)
    cli("report six")
    assert (tmp_path / "six/index.html").read_text() == page


@pytest.mark.parametrize("name", ["index.html", "index.ru.html"])
def test_the_page_works_offline_at_phone_width(report, russian, browser, name):
    page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
    trouble = []
    address = (report / name).as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on(
        "request",
        lambda sent: (
            sent.url == address or sent.url.startswith("data:") or trouble.append(sent.url)
        ),
    )
    page.goto(address)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    shown = "\n".join(page.locator("section:not(#method):not(#examples)").all_inner_texts())
    assert not re.search(r"planner|budget=|mixed-runs|\(\d+[.,]\d–", shown)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert ODD_NAME in page.inner_text("#method")
    opening = page.inner_text("#stepper .table")
    page.click("#step-next")
    assert page.inner_text("#stepper .table") != opening
    page.press("#step-slider", "End")
    assert page.locator("#stepper .table .card").count() == 0
    assert trouble == []


def test_a_name_that_would_be_broken_mathematics_is_drawn_as_text(report, tmp_path):
    plays = pauchok.load(report)
    figure = pauchok.plot(plays[plays["player"] == ODD_NAME].assign(player=r"$\frac$"))
    figure.savefig(tmp_path / "plot.png")
    assert figure.axes[0].get_yticklabels()[0].get_text() == r"$\frac$"


@pytest.mark.parametrize("variant", ["klondike-by-threes", "vegas-klondike"])
def test_a_game_with_a_waste_gets_a_whole_report(cli, tmp_path, variant):
    cli(f"report --variant {variant} --deals 2 --budget 2000 --no-rule-changes --out r")
    players = set(pd.read_csv(tmp_path / "r/tables/ladder.csv")["player"])
    assert design.EXPERT in players
    assert (design.ROUND_UNDOER in players) == (variant == "vegas-klondike")
