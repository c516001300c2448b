import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from pauchok.cli.main import pauchok as commands
from pauchok.engine.solver.verdicts import DEFAULT_BUDGET
from pauchok.engine.studies.grade.grading import SOLVER_BUDGET
from tests.helpers import COMMAND, EXAMPLES, ROOT


@pytest.mark.parametrize("name", commands.commands)
def test_every_command_has_an_example_in_its_help(cli, name):
    assert re.search(rf"Examples?:\n.*pauchok {name}", cli(name, "--help").out)


def test_help_states_the_real_budgets(cli):
    assert f"[{DEFAULT_BUDGET:,}]" in cli("solve --help").out
    assert f"[{SOLVER_BUDGET:,}]" in cli("grade --help").out


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pauchok", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.split("|")[-1].strip() for line in log.splitlines()}


def test_help_and_a_plain_run_leave_the_slow_imports_alone():
    assert not imported_by("--help") & {"numba", "numpy", "pandas"}
    loaded = imported_by("run", "--player", "greedy", "--deals", "1")
    assert "numba" in loaded
    assert not loaded & {"matplotlib", "scipy.stats", "cma", "distributed"}


def test_the_first_run_says_it_is_compiling_and_the_second_finds_the_cache(tmp_path):
    environment = os.environ | {"PAUCHOK_CACHE": str(tmp_path)}
    first, second = (
        subprocess.run([*COMMAND, "deal", "1"], capture_output=True, text=True, env=environment)
        for _ in range(2)
    )
    assert first.stdout == second.stdout != ""
    assert "Compiling" in first.stderr
    assert second.stderr == ""


def test_run_gives_the_contracts_keys_for_the_default_games(cli, tmp_path):
    rows = cli("run --deals 5 --format json --out results").json
    assert " ".join(rows[0]) == "variant suits rules player mode games wins win_rate ci_low ci_high"
    assert [(row["variant"], row["suits"], row["player"]) for row in rows] == [
        *(("spiderette", suits, "planner") for suits in (1, 2, 4)),
        ("spidike", 4, "planner"),
    ]
    assert (tmp_path / "results/figures/win-rates.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ПАУЧОК", "spiderette"),
        ("Паучиха", "spiderette"),
        ("пауклонд", "spidike"),
        ("Simple_Simon", "simple-simon"),
    ],
)
def test_names_are_taken_in_any_case_and_in_russian(cli, typed, name):
    assert cli(f"deal #1 --variant {typed} --format json").json["variant"] == name


@pytest.mark.parametrize("rule", ["deal-on-empty", "kings-only", "mixed-runs"])
def test_each_house_rule_changes_the_games_played(cli, rule):
    run = "run --variant spiderette --suits 2 --player greedy --deals 3000 --format json"
    (usual,), (switched,) = cli(run).json, cli(run, f"--rule {rule}").json
    assert switched["rules"] == rule
    assert switched["wins"] != usual["wins"]


def test_play_shows_the_game_that_run_counted_and_replay_accepts_it(cli):
    cli(
        "run --variant spiderette --suits 2 --player random --deals 4 --seed 9 --out results "
        "--no-plot"
    )
    for row in cli("export results --format json").json:
        shown = cli(f"play {row['deal']} --player random --seed 9 --format json")
        assert len(shown.json["moves"]) == row["move_count"]
        assert (
            cli(f"replay {row['deal']} --moves - --format json", stdin=shown.out).json["won"]
            == row["won"]
        )
    text = cli("play 4 --player random --seed 9").out
    assert f"{row['move_count']}. " in text
    assert "Lost: " in text


def test_an_illegal_move_gets_its_number_and_its_rule(cli):
    message = cli.error("replay 1 --suits 4 --moves -", stdin="3>4 1>2")
    assert "move 2: 1>2 is illegal: a card goes only on one of the next higher rank" in message


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --variant spiderete", "Did you mean spiderette?"),
        ("run --player planer", "Did you mean planner?"),
        ("run --rule king-only", "Did you mean kings-only?"),
        ("run --rule mixed-runs,no-mixed-runs", "in two ways"),
        ("run --suits 3", "1, 2 or 4"),
        ("run --deals 0", "--deals"),
        ("run --deals nan", "--deals"),
        ("run --jobs 0", "--jobs"),
        ("run --seed -1", "--seed"),
        (f"run --first-deal {2**63 - 1} --deals 2", "2^63"),
        ("run --player planner:budget=0", "budget"),
        ("run --player planner:in_suit=nan", "finite"),
        ("run --player greedy --undos 1", "cannot undo"),
        ("run --player missing.toml", "cannot read"),
        ("run --precision 0", "--precision"),
        ("run --out /dev/null/results", "cannot write"),
        ("run --plot plot.doc", ".png"),
        ("run --format xml", "--format"),
        ("run --dels 5", "--deals"),
        ("rnu", "Did you mean run?"),
        ("deal 0", "from 1"),
        (f"deal {10**20 + 1}", "10^20"),
        ("deal", "deal number"),
        ("play 1 --suits 1,2", "one game"),
        ("compare --player greedy", "two different players"),
        ("export nowhere", "nowhere"),
        ("report", "--out"),
        ("tune random", "no weights"),
        ("grade --pack 1 --levels esy", "Did you mean easy?"),
    ],
)
def test_bad_input_gets_one_line(cli, command, message):
    assert message in cli.error(command)


@pytest.mark.parametrize(
    ("use", "text", "message"),
    [
        ("--player", "[weights\n", "not valid TOML"),
        ("--player", "[weights]\nin_sut = 1", "Did you mean in_suit?"),
        ("--player", "[weights]\nin_suit = nan", "finite"),
        ("--player", "bugdet = 5", "Did you mean budget?"),
        ("", "dealz = 5", "Did you mean deals?"),
        ("", "deals = [1, 2]", "whole number"),
        ("", "[sweep]\nbudget = 5", "needs a list"),
        ("", "[sweep]\nbugdet = [5]", "Did you mean budget?"),
    ],
)
def test_a_bad_toml_file_gets_one_line(cli, tmp_path, use, text, message):
    (tmp_path / "my.toml").write_text(text)
    assert message in cli.error(f"run {use} my.toml")


@pytest.mark.parametrize(
    ("name", "rows", "varying"),
    [("thinking", 12, "player"), ("house-rules", 8, "rules"), ("empty-columns", 5, "player")],
)
def test_the_example_experiments_run_small(cli, name, rows, varying):
    found = cli(["run", EXAMPLES / f"{name}.toml"], "--deals 20 --format json").json
    assert [row["games"] for row in found] == [20] * rows
    assert len({row[varying] for row in found}) >= 3


def test_the_wheel_holds_one_package_with_its_data(tmp_path):
    litter = shutil.ignore_patterns(".*", "build", "results", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, tmp_path / "source", symlinks=True, ignore=litter)
    build = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "-w",
        tmp_path,
        tmp_path / "source",
    ]
    subprocess.run(build, check=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"pauchok"}
    sources = (
        path for folder in ("cli", "engine", "reports") for path in (ROOT / folder).rglob("*.*")
    )
    assert {
        f"pauchok/{p.relative_to(ROOT)}" for p in sources if "__pycache__" not in p.parts
    } <= names
