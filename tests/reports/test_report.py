import os
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import pauchok
from pauchok.cli.main import invoke
from pauchok.engine.running.frames import SUMMARY_COLUMNS, rows_of
from pauchok.engine.running.reading import stored_frame
from pauchok.engine.running.tasks import Play, Solve
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, VERDICTS
from pauchok.engine.studies.difficulty.design import DEALS_LAST, PROBE, Evidence
from pauchok.reports.page import judging
from pauchok.reports.page.building import SECTIONS
from pauchok.reports.page.claims import claims

ODD_NAME = "<b>$x$"


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "odd.toml").write_text(f"name = '{ODD_NAME}'\nbase = 'greedy'\ninherit = true")
    return (
        f"report --deals 10 --budget 20000 --quiet --player {folder}/odd.toml --out {folder}/out"
    ).split()


@pytest.fixture(scope="module")
def report(arguments):
    assert invoke(arguments) == 0
    return Stored(arguments[-1])


def evidence_of(report, plays=None, verdicts=None):
    plays = stored_frame(report, GAMES) if plays is None else plays
    return Evidence.of_stored(
        plays, stored_frame(report, VERDICTS) if verdicts is None else verdicts, 0, ""
    )


def verdicts_of(evidence):
    return {claim.number: claim.verdict for claim in claims(evidence).details["claims"]}


def hundredfold(rows):
    copies = [rows.assign(deal=rows["deal"] + 10 * copy) for copy in range(100)]
    return pd.concat(copies, ignore_index=True)


def test_every_figure_and_table_is_saved_beside_the_page(report):
    figures = {path.name for path in (report.folder / "figures").iterdir()}
    assert {
        "ladder.png",
        "ladder.svg",
        "tips.png",
        "luck-and-skill.svg",
        "house-rules.png",
    } <= figures
    assert (report.folder / "index.html").read_text().count("<img") * 2 == len(figures)
    ladder = pd.read_csv(report.folder / "tables/ladder.csv")
    assert list(ladder) == SUMMARY_COLUMNS
    assert set(ladder["player"]) == {
        "random",
        "greedy",
        "planner",
        "expert",
        "planner:undos=3",
        ODD_NAME,
    }
    assert len(pd.read_csv(report.folder / "tables/tips.csv")) == 20


def test_a_second_report_reuses_what_is_stored(report, arguments, monkeypatch):
    page = (report.folder / "index.html").read_text()
    for task in (Play, Solve):
        monkeypatch.delattr(task, "work")
    assert invoke(arguments) == 0
    assert (report.folder / "index.html").read_text() == page


def test_ten_deals_leave_the_close_claims_open(report):
    verdicts = verdicts_of(evidence_of(report))
    assert {verdicts[number] for number in ("1a", "3", "8", "9")} == {judging.OPEN}


@pytest.mark.parametrize(
    ("wins", "one_suit", "two_suits"),
    [(10, "holds", "does not hold"), (5, "does not hold", "holds")],
)
def test_other_data_gives_other_verdicts(report, wins, one_suit, two_suits):
    plays = stored_frame(report, GAMES)
    verdicts = verdicts_of(
        evidence_of(report, hundredfold(plays.assign(won=(plays["deal"] <= wins).astype(bool))))
    )
    assert (verdicts["1b"], verdicts["2b"]) == (one_suit, two_suits)


@pytest.mark.parametrize(("winner", "verdict"), [(DEALS_LAST, "holds"), (PROBE, "does not hold")])
def test_the_claim_about_dealing_follows_its_two_players(report, winner, verdict):
    plays = stored_frame(report, GAMES)
    assert (
        verdicts_of(evidence_of(report, plays.assign(won=plays["player"] == winner)))["10"]
        == verdict
    )


def test_only_a_proof_shows_that_a_deal_cannot_be_won(report):
    no_plays = stored_frame(report, GAMES)[:0]
    for verdict, expected in (
        ("unwinnable", judging.HOLDS),
        ("unknown", judging.OPEN),
        ("winnable", judging.OPEN),
    ):
        assert (
            verdicts_of(
                evidence_of(
                    report, no_plays, stored_frame(report, VERDICTS).assign(verdict=verdict)
                )
            )["4"]
            == expected
        )


def test_a_players_win_settles_a_deal_that_the_solver_left_open(report):
    evidence = evidence_of(
        report, verdicts=stored_frame(report, VERDICTS).assign(verdict="unknown")
    )
    game = evidence.games[0]
    won = rows_of(evidence.plays, game).groupby("deal")["won"].any()
    assert (evidence.solved(game)["verdict"] == "winnable").tolist() == won.tolist()


def test_other_data_changes_the_sentences_of_every_section(report):
    plays = hundredfold(stored_frame(report, GAMES))
    real, turned = evidence_of(report, plays), evidence_of(report, plays.assign(won=~plays["won"]))
    for section in SECTIONS[:6]:
        first, second = section(real), section(turned)
        assert [first.sentences, first.details.get("games")] != [
            second.sentences,
            second.details.get("games"),
        ], first.name


def test_a_verdict_needs_the_whole_interval_on_one_side():
    assert [
        judging.within(Estimate(0, *ends), 0.4, 0.6)
        for ends in ((0.41, 0.59), (0.39, 0.5), (0.61, 0.7))
    ] == [True, None, False]


@pytest.mark.parametrize(
    "command",
    [
        "run --player random --suits 4 --deals 1",
        "solve --suits 1 --deals 2 --budget 9000",
        "grade --deals 2 --budget 9",
    ],
)
def test_any_stored_run_gives_a_modest_report_without_playing(cli, tmp_path, monkeypatch, command):
    cli(command, "--out results", "" if command.startswith("grade") else "--no-plot")
    for task in (Play, Solve):
        monkeypatch.delattr(task, "work")
    cli("report results")
    text = re.sub(
        r"<(script|style)>.*?</\1>|<[^>]*>",
        " ",
        (tmp_path / "results/index.html").read_text(),
        flags=re.DOTALL,
    )
    assert "These results hold no" in text
    assert not re.search(r"\b(nan|None|inf)\b", text)


@pytest.fixture
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not os.environ.get("PAUCHOK_NEEDS_BROWSER"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as driver:
        # Chromium's sandbox cannot start under root, which CI runs as.
        launched = driver.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)
        yield launched
        launched.close()


def test_the_page_works_offline_at_phone_width(report, browser):
    page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
    trouble = []
    address = (report.folder / "index.html").as_uri()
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
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert ODD_NAME in page.inner_text("#method")
    opening = page.inner_text("#stepper .table")
    page.click("#step-next")
    assert page.inner_text("#step-text").startswith("Move 1 of")
    assert page.inner_text("#stepper .table") != opening
    page.click("#step-back")
    assert page.inner_text("#stepper .table") == opening
    page.press("#step-slider", "End")
    assert page.inner_text("#step-text").endswith("Won.")
    assert page.locator("#stepper .card").count() == 0
    assert trouble == []


def test_a_name_that_would_be_broken_mathematics_is_drawn_as_text(report, tmp_path):
    plays = stored_frame(report, GAMES)
    figure = pauchok.plot(plays[plays["player"] == ODD_NAME].assign(player=r"$\frac$"))
    figure.savefig(tmp_path / "plot.png")
    assert figure.axes[0].get_yticklabels()[0].get_text() == r"$\frac$"
