import json
import pickle

import pytest

import pauchok
from pauchok.engine.analysis.chances import QUICK
from pauchok.engine.game.deals import OwnDeals, deal_range
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.variants import Game
from pauchok.engine.players.expert.shipped import network_path
from pauchok.engine.players.games import new_stop_flag
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.single_games import play_position
from pauchok.engine.running.tasks import Play, Request
from pauchok.engine.solver.verdicts import Solver
from pauchok.engine.storage.populations import ONE_BY_ONE
from pauchok.engine.storage.reader import Stored
from pauchok.engine.studies.review.measures import Habit
from pauchok.engine.studies.review.profiles import habits_of, losses_of
from pauchok.engine.studies.review.study import Judging, review_plays
from pauchok.engine.studies.review.tasks import CountHabits, LoggedDeals, Replay, Review
from tests.helpers import wins

GAME = Game.of("spiderette", 2)
KEYS = ["variant", "suits", "rules", "player", "mode", "deal", "label"]
KEYS += ["won", "start", "luck", "error", "lost_at", "steps"]
DEAL = pauchok.Move.parse("deal")
SMALL = "--budget 50000 --quiet"


def moves_of(player, deal):
    played = play_position(parse_player(player), numbered_position(GAME, deal), 0, deal)
    return list(map(str, played.moves))


def write_log(path, games):
    lines = (
        json.dumps({"player": name, "deal": deal, "moves": moves}) for name, deal, moves in games
    )
    path.write_text("\n".join(lines))


def test_a_game_is_reviewed_alike_from_its_moves_its_player_and_its_board(cli, tmp_path):
    moves = moves_of("greedy", 7)
    (tmp_path / "moves.txt").write_text(" ".join(moves))
    (tmp_path / "board.txt").write_text(str(numbered_position(GAME, 7)))
    (game,) = cli(f"review 7 --moves moves.txt --format json {SMALL}").json
    assert list(game) == KEYS
    assert [step["move"] for step in game["steps"]] == moves
    assert list(game["steps"][0]) == ["move", "chance", "loss", "luck", "better"]
    assert game["error"] == pytest.approx(sum(step["loss"] for step in game["steps"]))
    assert game["luck"] == pytest.approx(sum(step["luck"] for step in game["steps"]))
    for source in ("7 --player greedy", "--board board.txt --moves moves.txt"):
        (other,) = cli(f"review {source} --format json {SMALL}").json
        assert [other[key] for key in KEYS[7:]] == [game[key] for key in KEYS[7:]]
    assert pauchok.review(7, moves, budget=50_000)["steps"].tolist() == [game["steps"]]


def test_the_losing_move_is_proved_on_both_sides_and_its_line_wins():
    found = 0
    for deal in range(1, 7):
        plays = [Request(Play(GAME, parse_player("greedy"), 0), deal_range(deal, 1))]
        game = review_plays(Runner(1), plays, Judging(100_000)).only_game()
        if game.lost_at:
            position = game.opening.copy()
            for move in game.moves[: game.lost_at - 1]:
                position.push(move)
            assert wins(position, game.winning_line)
            position.push(game.moves[game.lost_at - 1])
            assert Solver(GAME, 10**6, new_stop_flag()).settle(table_of(position)).winnable is False
            found += 1
    assert found >= 3


def test_where_the_solver_cannot_tell_it_says_so(cli):
    text = cli("review 7 --player greedy --budget 5 --quiet").out
    assert "With hindsight" in text
    assert "cannot tell" in text
    assert cli("review 7 --player greedy --budget 5 --format json").json[0]["lost_at"] is None


def test_a_planted_blunder_is_named_with_the_better_move():
    """With a move in hand and the game in the balance, it deals."""
    named = 0
    for game in pauchok.review(players="planner", deals=8, budget=1).itertuples():
        position, tempting = numbered_position(GAME, game.deal), []
        for made, step in enumerate(game.steps):
            if DEAL in position.legal_moves() and step["move"] != "deal":
                tempting.append((step["chance"] * (1 - step["chance"]), made))
            position.push(step["move"])
        moves = [step["move"] for step in game.steps[: max(tempting)[1]]]
        *earlier, blunder = pauchok.review(game.deal, [*moves, DEAL], budget=1)["steps"][0]
        dearest = all(step["loss"] < blunder["loss"] for step in earlier)
        named += dearest and blunder["better"] not in (None, "deal")
    assert named >= 6


def test_weaker_players_lose_more_and_have_worse_habits():
    players = [Play(GAME, parse_player(name), 0) for name in ("random", "greedy", "planner")]
    with Runner() as runner:
        rows = [runner.frame([Request(Review(p, QUICK), deal_range(1, 20))]) for p in players]
        counted = runner.frame([Request(CountHabits(players[0]), deal_range(1, 20))])
    losses = list(map(losses_of, rows))
    assert losses[0].share.value > losses[1].share.value > losses[2].share.value
    for each in losses:
        for parts in (each.by_stage, each.by_kind):
            by_moves = sum(part.value for part in parts.values())
            assert by_moves + each.left.value == pytest.approx(each.total.value)
    assert habits_of(counted) == habits_of(rows[0])
    assert habits_of(rows[0])[Habit.EARLY_DEAL].low > habits_of(rows[1])[Habit.EARLY_DEAL].high


def test_a_log_is_stored_resumed_and_compared_with_the_bots(cli, tmp_path):
    first = moves_of("greedy", 1)
    games = [("<b>ann", deal, moves_of("greedy", deal)) for deal in (2, 1)]
    games += [("<b>ann", 1, [first[0], "undo", *first]), ("<b>ann", 2, moves_of("random", 2))]
    write_log(tmp_path / "log.jsonl", games)
    command = f"review --games log.jsonl --player greedy --out out {SMALL}"
    result = cli(command)
    assert "in 1 game a person plays a deal again" in result.err
    assert "<b>ann (with undo)" in result.out
    assert "points lost a game" in result.out

    again = cli(command.removesuffix(" --quiet"), "--format json")
    assert "0 to do" in again.err
    assert [(g["player"], g["deal"], g["mode"]) for g in again.json] == [
        ("<b>ann", deal, mode)
        for deal, mode in ((2, "honest"), (1, "honest"), (1, "undo"), (2, "honest"))
    ]
    stored = pauchok.load("out").groupby(["player", "mode"])["luck"].agg(["size", "count"])
    assert stored.to_numpy().tolist() == [[2, 2], [1, 0], [2, 2]]
    (pair,) = cli("compare out <b>ann greedy --adjust-luck --fair-shuffles --format json").json
    assert (pair["games"], pair["difference"], pair["adjusted"]) == (2, 0, pytest.approx(0))

    assert not any("ann" in path.read_text() for path in tmp_path.glob("out/tables/*"))
    assert "is a person" in cli.error("play 1 --from out --player <b>ann")

    write_log(tmp_path / "log.jsonl", [("<b>ann", 1, first[:3])])
    assert "other moves" in cli.error(command)


def figures(text, label):
    lines = text.splitlines()
    return [line.removeprefix(label).split() for line in lines if line.startswith(label)]


def test_a_try_after_one_with_undo_is_no_honest_first_try(cli, tmp_path):
    write_log(tmp_path / "log.jsonl", [("ann", 1, ["deal", "undo"]), ("ann", 1, ["deal"])])
    text = cli(f"review --games log.jsonl --out out {SMALL}").out
    assert figures(text, "games") == [["1"]]
    assert pauchok.load("out")["mode"].tolist() == ["undo"]


def test_someone_who_quits_at_once_has_the_worst_error_rate(cli, tmp_path):
    write_log(tmp_path / "log.jsonl", [("ann", deal, []) for deal in (1, 2, 3)])
    text = cli(f"review --games log.jsonl --player greedy {SMALL}").out
    ((quitter, span, greedy, _),) = figures(text, "error rate")
    assert (quitter, span) == ("100.0%", "(43.9–100.0%)")
    assert float(greedy.removesuffix("%")) < 50


def test_luck_is_taken_out_only_of_deals_known_to_be_fair(cli, tmp_path):
    write_log(tmp_path / "log.jsonl", [("ann", 1, ["deal"])])
    (tmp_path / "pack.txt").write_text("1\n2")
    sources = ["--games log.jsonl", "--deals-from pack.txt"]
    sources += ["--games log.jsonl --fair-shuffles", "--deals 2"]
    texts = [cli(f"review --player greedy {source} {SMALL}").out for source in sources]
    assert ["luck taken out" in text for text in texts] == [False, False, True, True]


def test_a_deal_chosen_by_its_number_is_not_stored_as_a_fair_shuffle(cli):
    (game,) = cli(f"review 7 --player greedy --out out --format json {SMALL}").json
    assert (game["deal"], game["label"]) == (7, None)
    assert Stored("out").populations == [ONE_BY_ONE]


def test_a_page_names_a_person_only_if_asked(cli, tmp_path):
    write_log(tmp_path / "log.jsonl", [("Marguerite", 1, ["deal"])])
    command = f"review --games log.jsonl --format html {SMALL}"
    assert "Marguerite" not in cli(command).out
    assert "Marguerite" in cli(command, "--player Marguerite").out


def test_games_with_moves_are_judged_but_give_no_win_rate_while_others_lack_them(cli, tmp_path):
    (tmp_path / "log.csv").write_text(
        "player,deal,won,moves\nann,1,1,\nann,2,0,deal\nbob,2,0,deal\nbob,2,1,"
    )
    games = cli(f"review --games log.csv --format json {SMALL}").json
    assert [game["won"] for game in games] == [True, False, False, True]
    assert [game["start"] is None for game in games] == [True, False, False, True]
    assert list(games[0]) == KEYS
    text = cli(f"review --games log.csv --player greedy --out out {SMALL}").out
    assert ("2 of 4" in text, len(figures(text, "win rate"))) == (True, 1)
    assert set(pauchok.load("out")["player"]) == {"bob", "greedy"}


def test_an_illegal_game_is_named_and_may_be_skipped(cli, tmp_path):
    write_log(tmp_path / "log.jsonl", [("ann", 1, ["4>5"]), ("bob", 1, ["4>5", "1>1"])])
    refusal = cli.error("review --games log.jsonl")
    assert all(part in refusal for part in ("line 2", "move 2", "--skip-bad"))
    result = cli(f"review --games log.jsonl --skip-bad --format json {SMALL}")
    assert [game["player"] for game in result.json] == ["ann"]
    assert "line 2" in result.err


def test_a_game_without_moves_and_a_long_deal_number_are_reviewed(cli, tmp_path):
    write_log(tmp_path / "log.jsonl", [("ann", 10**20 - 1, [])])
    (game,) = cli(f"review --games log.jsonl --format json {SMALL}").json
    assert (game["deal"], game["steps"], game["error"]) == (10**20 - 1, [], 0)
    assert pauchok.review(games="log.jsonl", budget=10)["deal"].tolist() == [10**20 - 1]
    assert "<svg" in cli(f"review --games log.jsonl --format html {SMALL}").out


def test_other_games_say_that_their_chances_are_rough(cli):
    rough = cli(f"review 1 --player greedy --variant scorpion --suits 2 {SMALL}").out
    usual = cli(f"review 7 --player greedy {SMALL}").out
    assert ("rough" in rough, "bad play" in rough) == (True, False)
    assert ("rough" in usual, "bad play" in usual) == (False, True)


def test_a_chunk_of_a_log_travels_with_only_its_own_moves():
    numbered = OwnDeals.numbered(GAME, [1, 2, 3])
    deals = LoggedDeals(numbered.labels, numbered.cards, moves=[[], [0], [0, 0]])
    chunk = Request(Review(Replay(GAME, "ann", "honest"), QUICK), deals.pick([0, 2])[1:])
    task, sent = pickle.loads(pickle.dumps(chunk))
    assert (sent.labels, sent.moves) == (["3"], [[0, 0]])
    assert task.work(sent, new_stop_flag())["moves"] == [["deal", "deal"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("7", "say what to review"),
        ("--moves m.txt", "needs the deal"),
        ("7 --moves m.txt --player greedy", "not both"),
        ("--games log.jsonl --deals 5", "its own deals"),
        ("--player greedy --format html", "one game"),
        ("--player greedy --skip-bad", "belongs to --games"),
        ("--player greedy --by all", "Add --games"),
        ("--games log.jsonl --by all --out out", "stores nothing"),
        ("--games log.jsonl --by players", "Did you mean player"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(cli, arguments, cause):
    assert cause in cli.error(f"review {arguments}")


def test_a_given_network_judges_in_place_of_the_shipped_one(cli):
    def start(*flags):
        command = f"review 7 --moves - --format json {SMALL}"
        return cli(command, list(flags), stdin="deal").json[0]["start"]

    other = str(network_path("spiderette-1"))
    assert start("--network", other) != start()
    assert "leave out --out" in cli.error(f"review 7 --player greedy --out x --network {other}")


def test_a_review_with_a_waste_gives_deals_in_a_row_one_line(cli):
    text = cli(f"review 1 --variant klondike --moves - {SMALL}", stdin="deal x60").out
    assert len(text.splitlines()) < 40
    assert "times" in text.partition("Each chance")[0]
