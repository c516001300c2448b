"""Ablation, sweeps as curves, tuning of users' players, and the worked example."""

import runpy
import sys
import tomllib

import pytest

import pauchok
from pauchok.engine.plugins.features import definitions
from pauchok.engine.statistics.paired import paired_difference
from pauchok.reports.plots import style
from tests.helpers import EXAMPLES

GAME = "--variant spiderette --suits 1"
FEATURE = "import pauchok\n@pauchok.feature\ndef tall(table):\n  return table.height(0)"
PLAYER = "base = 'planner'\nbudget = 30\nfeatures = ['ideas.py']\n[weights]\n"
DEALER = """
class Mine:
    def __init__(self, Nerve=0.2, patience=3, label="x"):
        self.nerve, self.tries = Nerve, range(patience)
    def choose(self, view, moves, rng):
        if rng.random() < self.nerve:
            turning = [m for m in moves[:-1] if view.face_down[m.source] and
                       m.cards == len(view.face_up[m.source])]
            return turning[0] if turning else "deal" if moves[-1].is_deal else None
"""


@pytest.fixture
def figures(monkeypatch):
    """The figures that a command saves, by name."""
    saved = {}
    monkeypatch.setattr(
        style, "save_figure", lambda figure, path: saved.update({path.stem: figure})
    )
    return saved


@pytest.fixture
def own_player(tmp_path):
    (tmp_path / "ideas.py").write_text(FEATURE)
    (tmp_path / "my.toml").write_text(PLAYER + "in_suit = 2\nturn_up = 1\ncover = 0\ntall = 2")


def test_ablation_takes_each_weighted_feature_away_with_joint_intervals(cli, own_player, figures):
    rows = cli("compare my.toml --ablate --deals 300 --out results --format json", GAME).json
    assert [row["second"] for row in rows] == ["my:in_suit=0", "my:turn_up=0", "my:tall=0"]
    (alone,) = cli("compare my.toml my.toml:tall=0 --deals 300 --format json", GAME).json
    row = rows[2]
    assert (list(row), row["first"], row["difference"]) == (list(alone), "my", alone["difference"])
    assert row["ci_low"] < alone["ci_low"] < alone["ci_high"] < row["ci_high"]
    joint = paired_difference(row["only_first"], row["only_second"], 300, 0.05 / 3)
    assert row["ci_high"] == joint.high
    labels = [label.get_text() for label in figures["ablation"].axes[0].get_yticklabels()]
    assert (len(labels), labels[-1]) == (3, "tall")
    text = cli("compare my.toml --ablate --deals 300 --out results", GAME).out
    findings = {line.split()[0]: line.split()[-1] for line in text.splitlines()[2:5]}
    assert (findings["in_suit"], findings["tall"]) == ("helps", "harms")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("random", "no weights to take away"),
        ("greedy planner", "takes one player"),
        ("greedy --until-decided", "a fixed number of deals"),
    ],
)
def test_ablation_needs_one_player_with_weights(cli, words, complaint):
    assert complaint in cli.error(f"compare --ablate {words}")


def test_a_sweep_over_a_number_is_a_curve_under_its_title(cli, tmp_path, figures):
    (tmp_path / "sweep.toml").write_text(
        "title = 'Is $noise$ bad?'\nplayers = ['g=greedy']\ndeals = 300\n"
        "[sweep]\nnoise = [1, 0.01, 0.1]\nrules = ['standard', 'deal-on-empty']"
    )
    rows = cli("run sweep.toml --out results --format json", GAME).json
    (axes,) = figures["sweep"].axes
    rates = [100 * rows[place]["win_rate"] for place in (1, 2, 0)]
    assert axes.lines[0].get_xydata().T.tolist() == [[0.01, 0.1, 1], rates]
    assert [line.get_label() for line in axes.lines] == ["g, standard", "g, deal-on-empty"]
    assert (axes.get_xscale(), axes.get_xlabel(), len(axes.collections)) == ("log", "noise", 2)
    assert axes.get_ylim()[1] < 100 * max(row["ci_high"] for row in rows) + 5
    assert {figure.get_suptitle() for figure in figures.values()} == {"Is $noise$ bad?"}


def test_a_sweep_s_plot_names_the_deals_that_it_is_about(cli, tmp_path, figures):
    (tmp_path / "sweep.toml").write_text("players = ['greedy']\n[sweep]\nnoise = [1, 0.1]")
    (tmp_path / "pack.txt").write_text("3\n8\n")
    for deals, named in [
        ("--deals 2", "fair shuffles"),
        ("--deals-from pack.txt", "from pack.txt"),
    ]:
        cli("run sweep.toml --out results", GAME, deals)
        assert figures["sweep"].axes[0].get_title("left").endswith(named)


def test_no_label_is_cut_and_the_matrix_tells_a_loss_from_a_small_lead():
    long = "greedy:noise=0.001:in_suit_high=0.25:off_suit_over_face_down=-1:wait_to_deal=0.125"
    games = pauchok.run("spiderette", 1, ["random", "greedy", long], deals=100)
    pairs = pauchok.compare(games)
    matrix = pauchok.plot_head_to_head(pairs)
    for figure in (pauchok.plot(games), pauchok.plot_differences(pairs), matrix):
        labels = [label.get_text() for label in figure.axes[0].get_yticklabels()]
        assert any(long in label.replace("\n", "") for label in labels)
    colours = matrix.axes[0].images[0].to_rgba
    assert max(abs(a - b) for a, b in zip(colours(-0.38), colours(0.01), strict=True)) > 0.3


def test_tuning_fits_a_users_feature_and_its_file_still_finds_it(cli, tmp_path, own_player):
    tune = f"tune my.toml {GAME} --only tall --deals 60 --test-deals 300 --out far/tuned.toml"
    (gain,) = cli(tune, "--generations 8 --format json").json
    tuned = tomllib.loads((tmp_path / "far/tuned.toml").read_text())
    assert (tuned["features"], gain["better"]) == (["../ideas.py"], "my tuned")
    assert tuned["weights"]["tall"] < 1
    (again,) = cli("compare far/tuned.toml my.toml --deals 300 --format json", GAME).json
    assert again == gain
    (tmp_path / "ideas.py").write_text(FEATURE.replace("0", "1"))
    assert "the feature tall was edited" in cli.error(tune, "--generations 9 --quiet")


def test_tuning_fits_a_python_players_numbers_and_writes_a_player(cli, tmp_path):
    (tmp_path / "my.py").write_text(DEALER)
    cli(f"tune my.py:Mine {GAME} --deals 10 --generations 4 --test-deals 2 --out t.toml --jobs 1")
    base = tomllib.loads((tmp_path / "t.toml").read_text())["base"]
    file, name, *options = base.split(":")
    values = dict(option.split("=") for option in options)
    assert (file, name, list(values)) == ("my.py", "Mine", ["Nerve", "patience"])
    assert float(values["Nerve"]) > 0.3
    assert values["patience"].isdigit()
    games = pauchok.run("spiderette", 1, ["t.toml", base], deals=10, jobs=1)
    assert games["move_count"][:10].tolist() == games["move_count"][10:].tolist()


def test_the_worked_example_runs_small(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(definitions, "_defined", {})
    monkeypatch.setattr(sys, "argv", ["research.py", "50", "2"])
    names = runpy.run_path(str(EXAMPLES / "research.py"))
    assert "twin_tops: 1" in capsys.readouterr().out
    assert len(names["comparison"]) == 3
    assert names["tuned"].player.weights["twin_tops"] == names["tuned"].values["twin_tops"]
    assert (tmp_path / "twin-tops.png").read_bytes().startswith(b"\x89PNG")
