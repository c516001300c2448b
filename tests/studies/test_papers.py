"""One baseline, sample sizes, and the tables and figures that go into a paper."""

import io
import re

import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import pauchok
from pauchok.engine.statistics.paired import deals_to_show

GAME = "--variant spiderette --suits 1"
NOISY = ["greedy:noise=0.1", "greedy:noise=0.2", "greedy:noise=0.5"]
AGAINST = f"compare {GAME} {' '.join(NOISY)} --against greedy"
ODD_NAME = r"[a]_b|<i>50%&$x^2#{\input}--*"


@pytest.fixture(scope="module")
def games():
    players = {"greedy": "greedy", "noisy": NOISY[1], ODD_NAME: NOISY[2]}
    return pauchok.run("spiderette", 1, players, deals=200)


def raw_p_values(pairs):
    counts = zip(pairs["only_first"], pairs["only_second"], strict=True)
    return [mcnemar([[0, first], [second, 0]]).pvalue for first, second in counts]


def test_each_player_meets_only_the_baseline_and_holm_covers_only_those(cli):
    pairs = pd.DataFrame(cli(AGAINST, "--deals 200 --format json").json)
    assert (pairs["first"].tolist(), set(pairs["second"])) == (NOISY, {"greedy"})
    adjusted = multipletests(raw_p_values(pairs), method="holm")[1]
    assert pairs["p_value"].tolist() == pytest.approx(adjusted)


def test_a_baseline_gives_a_line_a_player(cli):
    lines = cli(AGAINST, "--deals 200").out.splitlines()
    assert lines[0] == "Spiderette, 1 suit: against greedy"
    assert sorted(line.split()[0] for line in lines[2:5]) == NOISY
    assert len(lines) < 10


@pytest.mark.parametrize("length", ["--deals 100", "--until-decided --margin 10%"])
def test_a_folder_and_its_frame_remember_the_baseline(cli, length):
    played = cli(AGAINST, length, "--out results --no-plot --format json").json
    assert cli("compare results --format json").json == played
    assert cli("compare results --against greedy --format json").json == played
    assert pauchok.compare(pauchok.load("results")).to_dict("records") == played
    others = cli(f"compare results --against {NOISY[0]} --player greedy --format json").json
    assert [(pair["first"], pair["second"]) for pair in others] == [("greedy", NOISY[0])]


def test_a_player_added_later_joins_the_others_in_one_adjustment(cli):
    cli(AGAINST, "--deals 100 --out results --no-plot")
    cli(f"run {GAME} --player random --deals 100 --out results --no-plot")
    pairs = pauchok.compare("results", against="greedy")
    adjusted = multipletests(raw_p_values(pairs), method="holm")[1]
    assert len(pairs) == 4
    assert pairs["p_value"].tolist() == pytest.approx(adjusted, rel=1e-9, abs=0)


def test_a_sequential_test_does_not_wait_for_pairs_without_the_baseline():
    players = {"floor": "random", "one": "greedy", "twin": "greedy"}
    pairs = pauchok.compare(
        players=players, against="floor", variants="spiderette", suits=1, until_decided=True
    )
    assert pairs["better"].tolist() == ["one", "twin"]
    assert pairs["games"].max() < 100


def markdown_cells(text):
    rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in text.splitlines() if line[:1] == "|"]
    heading, _, *body = ([cell.strip() for cell in row] for row in rows)
    return pd.DataFrame(body, columns=heading)


def test_a_table_holds_both_win_rates_the_count_and_both_p_values(games):
    pairs, table = pauchok.compare(games), markdown_cells(pauchok.comparison_table(games))
    rates = games.groupby("player")["won"].mean()
    for side in ("first", "second"):
        assert table[f"{side} wins"].tolist() == [f"{rates[name]:.1%}" for name in pairs[side]]
    assert set(table["deals"]) == {"200"}
    for column, values in (("raw p", raw_p_values(pairs)), ("adjusted p", pairs["p_value"])):
        shown = table[column].str.removeprefix("&lt;").astype(float)
        assert shown.tolist() == pytest.approx(list(values), abs=1e-4)
    assert not table["raw p"].equals(table["adjusted p"])


@pytest.mark.parametrize("table", ["rates_table", "comparison_table"])
def test_a_name_stays_text_in_markdown_and_in_latex(games, table):
    markdown, latex = (getattr(pauchok, table)(games, form) for form in ("markdown", "latex"))
    assert r"\[a\]\_b\|&lt;i&gt;50%&amp;\$x^2#{\\input}--\*" in markdown
    assert (
        r"{[}a]\_b$|$$<$i$>$50\%\&\$x\textasciicircum{}2\#\{\textbackslash{}input\}-{}-{*}" in latex
    )
    assert latex.isascii()


@pytest.mark.parametrize("form", ["markdown", "latex"])
def test_the_commands_print_the_tables_of_the_calls(cli, form):
    flags = f"{GAME} --player random,greedy --deals 20 --out results --no-plot --format {form}"
    assert cli("run", flags).out == pauchok.rates_table("results", form) + "\n"
    assert cli("compare", flags).out == pauchok.comparison_table("results", form) + "\n"


def test_a_sample_size_takes_results_as_independent_unless_told(cli):
    (row,) = cli("power --gap 10% --win-rate 30% --format json").json
    assert row["discordant"] == pytest.approx(0.3 * 0.6 + 0.4 * 0.7)
    assert row["deals"] == deals_to_show(0.1, 0.46, 1)
    assert pauchok.power(gap=0.1)["deals"][0] > row["deals"]
    told = cli("power --gap 2% --discordant 0.2 --power 90% --comparisons 3").out
    assert told.startswith(f"{deals_to_show(0.02, 0.2, 3, 0.9):,} deals")


def test_a_pilot_measures_the_discordant_share_of_each_pair(cli, games):
    pairs, needed = pauchok.compare(games), pauchok.power(games, gap="2%")
    shares = (pairs["only_first"] + pairs["only_second"]) / 200
    assert needed["deals"].tolist() == [deals_to_show(0.02, share, 3) for share in shares]
    assert needed["deals"].between(needed["deals_low"], needed["deals_high"], "neither").all()
    (played,) = cli(f"power greedy {NOISY[1]} {GAME} --gap 2% --format json").json
    assert (played["discordant"], played["comparisons"]) == (shares[0], 1)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compare greedy --against greedy", "two different players"),
        ("compare --against greedy", "one baseline"),
        ("compare planner --against greedy,random", "one baseline"),
        ("compare planner --ablate --against greedy", "Leave out --against"),
        ("power --gap 2", "--gap must be"),
        ("power --gap 5% --discordant 2%", "from 5% to 100%"),
        ("power --gap 5% --win-rate 99%", "passes 100%"),
        ("power --gap 5% --suits 2", "Name its players"),
        ("power greedy random --gap 5% --win-rate 9%", "Keep one"),
        ("verify nowhere", "nowhere"),
    ],
)
def test_a_question_that_has_no_answer_gets_one_line(cli, command, message):
    assert message in cli.error(command)


def words_in(figure):
    return "\n".join(text.get_text() for text in figure.findobj(Text))


def test_figures_carry_their_count_of_deals(games):
    pairs = pauchok.compare(games)
    drawn = pauchok.plot(games), pauchok.plot_differences(pairs), pauchok.plot_head_to_head(pairs)
    assert all("from 200 deals" in words_in(figure) for figure in drawn)
    assert "greedy\nn = 150" in words_in(pauchok.plot(games[50:]))


def test_a_figure_that_its_user_saves_has_truetype_fonts_and_300_dots_an_inch(games):
    figure, pdf, png = pauchok.plot(games), io.BytesIO(), io.BytesIO()
    figure.savefig(pdf, format="pdf")
    figure.savefig(png, format="png")
    assert (b"/FontFile2" in pdf.getvalue(), b"/Type3" in pdf.getvalue()) == (True, False)
    assert round(Image.open(png).info["dpi"][0]) == 300
