import dataclasses
import random
from pathlib import Path

import numpy as np
import pytest

import pauchok
from pauchok.engine.game.notation import Move, encode_move
from pauchok.engine.game.position import game_of, numbered_position, table_of
from pauchok.engine.game.variants import Game
from pauchok.engine.game.view import hidden
from pauchok.engine.kernels.jit import entry
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.referee import MOVE_LIMIT
from pauchok.engine.players.tips.shipped import COUNTS
from pauchok.engine.running.single_games import play_position
from pauchok.engine.search.facts import WORDS, word_value
from pauchok.engine.search.families import FAMILIES
from pauchok.engine.search.tip_lists import Term, Tip, why_never
from pauchok.engine.studies.tips.measuring import deciding_tips
from tests import naive
from tests.helpers import random_game, with_hidden_cards_shuffled
from tests.tips import naive_tips

WITH_A_WASTE = [name for name, game in FAMILIES.items() if game.variant.has_waste]
FIRST = '[[tips]]\nif = ["turns_up"]\nprefer = ["most face_down", "in_suit"]\n'


def random_condition(rng):
    word = rng.choice(list(WORDS))
    if WORDS[word].is_fact:
        return Term(word, rng.choice(["", "not"]))
    return Term(word, rng.choice(list(naive_tips.COMPARISONS)), rng.randrange(8))


def random_preference(rng):
    term = random_condition(rng)
    return term if WORDS[term.word].is_fact else Term(term.word, rng.choice(["most", "least"]))


def random_tip(rng):
    conditions = [random_condition(rng) for _ in range(rng.randint(1, 3))]
    return Tip(tuple(conditions), tuple(random_preference(rng) for _ in range(rng.randint(0, 3))))


def random_player(rng):
    """It ends in a tip that makes headway, so that games reach their later stages."""
    tips = [
        *(random_tip(rng) for _ in range(rng.randint(1, 4))),
        Tip((Term("leaves_parent", "not"),)),
    ]
    return CompiledPlayer("list", "tips").with_tips(tuple(rng.sample(tips, len(tips))))


def moves_of(player, position):
    return list(map(str, play_position(player, position, 0).moves))


def any_game(rng):
    return random_game(rng, waste=rng.random() < 0.5, returns=True)


@pytest.mark.parametrize("seed", range(15))
def test_a_random_list_plays_a_random_game_as_a_naive_reader_would(seed):
    rng = random.Random(seed)
    game, player = any_game(rng), random_player(rng)
    start = numbered_position(game, seed + 1)
    played = list(zip(moves_of(player, start), deciding_tips(player, start), strict=True))
    assert played[:40] == naive_tips.follow(player.tips, naive.read(str(start)), game, 40)


@pytest.mark.parametrize(
    ("variant", "suits"),
    [("spiderette", 1), ("spiderette", 2), ("spidike", 4), *((name, 4) for name in WITH_A_WASTE)],
)
def test_the_shipped_lists_play_whole_games_as_a_naive_reader_would(variant, suits):
    for deal in range(1, 3 if variant in WITH_A_WASTE else 5):
        played = pauchok.play(deal, "tips:count=10", variant=variant, suits=suits)
        game = game_of(played.start)
        tips = CompiledPlayer("tips", "tips", {"count": 10}).tips_in(game)
        steps = naive_tips.follow(tips, naive.read(str(played.start)), game, 300)
        assert list(map(str, played.moves))[:300] == [move for move, _ in steps]


@pytest.mark.parametrize("seed", range(20))
def test_hidden_cards_change_no_choice_until_one_is_seen(seed):
    rng = random.Random(seed)
    game, player = any_game(rng), random_player(rng)
    position = numbered_position(game, seed + 1)
    twin = with_hidden_cards_shuffled(position, game, rng)
    for move, twins_move in zip(moves_of(player, position), moves_of(player, twin), strict=False):
        if position.view() != twin.view():
            break
        assert move == twins_move
        position.push(move)
        twin.push(move)


@entry
def _word_values(rules, view, move, values):
    for number in range(len(values)):
        values[number] = word_value(number, rules, view, move)


def test_every_word_says_of_every_move_what_a_naive_reader_would():
    rng, values, met = random.Random(1), np.zeros(len(WORDS), int), set()
    games = [FAMILIES[name] for name in WITH_A_WASTE] + [any_game(rng) for _ in range(24)]
    for deal, game in enumerate(games, 1):
        position = numbered_position(game, deal)
        for step, move in enumerate(moves_of(random_player(rng), position)[:150]):
            state, view = naive.read(str(position)), hidden(game.rules, table_of(position))
            for text in naive.legal_moves(state, game)[-4:] * (step % 5 == 0):
                _word_values(game.rules, view, encode_move(Move.parse(text)), values)
                found = {word: value for word, value in zip(WORDS, values, strict=True) if value}
                words = naive_tips.words_of(state, game, text)
                assert found == {word: value for word, value in words.items() if value}, text
                met |= found.keys()
            position.push(move)
    assert met == WORDS.keys()


@pytest.mark.parametrize("variant", ["klondike", "klondike-by-threes"])
def test_a_list_gives_up_after_a_pass_with_no_move_and_no_new_card(variant):
    game = Game.of(variant, 4)
    start, a_pass = numbered_position(game, 1), 24 // game.rules.draw
    never = Tip((Term("cards", ">=", 20),))
    at_last = Tip((Term("idle_pass"), Term("from_waste")))
    idle, waiting = (CompiledPlayer("list", "tips").with_tips((tip,)) for tip in (never, at_last))
    assert moves_of(idle, start) == ["deal"] * (2 * a_pass + 1)
    first = next(n for n, move in enumerate(moves_of(waiting, start)) if move != "deal")
    assert 2 * a_pass + 2 < first <= 3 * a_pass + 2


def test_no_list_plays_a_game_with_a_waste_to_the_move_limit():
    rng = random.Random(2)
    players = [dataclasses.replace(random_player(rng), name=str(n)) for n in range(12)]
    games = pauchok.run(WITH_A_WASTE, 4, players, deals=10, jobs=1)
    assert games["move_count"].max() < MOVE_LIMIT / 2


def test_a_list_lent_to_a_game_whose_cards_return_takes_none_back():
    for advice in ("best", "folk"):
        own, lent = (
            pauchok.run("spidike", 4, f"tips:advice={advice}", rules=rules, deals=30)
            for rules in ((), "cards-return=true")
        )
        assert own["move_count"].tolist() == lent["move_count"].tolist()


def test_a_tip_that_is_said_never_to_apply_is_met_by_no_move():
    rng, seen = random.Random(0), []
    for deal in range(1, 25):
        game = any_game(rng)
        position = numbered_position(game, deal)
        for move in moves_of(random_player(rng), position)[:30]:
            state = naive.read(str(position))
            legal = naive.legal_moves(state, game)
            seen += [
                naive_tips.words_of(state, game, m) for m in rng.sample(legal, min(2, len(legal)))
            ]
            position.push(move)
    tips = (Tip((random_condition(rng), random_condition(rng))) for _ in range(4000))
    refused = {tip for tip in tips if why_never(tip, [])}
    assert len(refused) > 100
    for tip in refused:
        fitting = (words for words in seen if ("deal" in words) == tip.deals)
        assert not any(all(naive_tips.merit(t, w) for t in tip.conditions) for w in fitting), tip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1 to 100 tips"),
        ("tips = []", "1 to 100 tips"),
        (
            FIRST + '[[tips]]\nif = ["in_suite"]',
            "tip 2: unknown fact or measure 'in_suite'. Did you mean in_suit?",
        ),
        ('[[tips]]\nif = ["rank"]', "tip 1: rank is a measure"),
        ('[[tips]]\nif = ["most rank"]', "Move it to prefer"),
        ('[[tips]]\nif = ["deal"]\nprefer = ["most in_suit"]', "in_suit is a fact"),
        ('[[tips]]\nif = ["rank => 9"]', "cannot be read"),
        ("[[tips]]\nif = [3]", "cannot be read"),
        ('[[tips]]\niff = ["deal"]', "unknown key 'iff'. Did you mean if?"),
        ('[[tips]]\nif = ["in_suit", "not in_suit"]', "tip 1 can never apply"),
        ('[[tips]]\nif = ["rank > 13"]', "tip 1 can never apply"),
        ('[[tips]]\nif = ["deal", "turns_up"]', "tip 1 can never apply"),
        ('[[tips]]\nif = ["longer_run", "to_empty"]', "tip 1 can never apply"),
        (FIRST + '[[tips]]\nif = ["turns_up", "in_suit"]', "tip 2 can never apply: tip 1 takes"),
        ("[weights]\nin_suit = 1", "unknown key 'weights'"),
    ],
)
def test_a_bad_list_is_refused_with_its_place(cli, text, message):
    Path("my.toml").write_text(f'base = "tips"\n{text}\n')
    error = cli.error("run --player my.toml --deals 1")
    assert "my.toml" in error
    assert message in error


def test_a_list_reads_the_same_as_people_type_it(cli):
    Path("neat.toml").write_text(f'base = "tips"\n{FIRST}[[tips]]\nif = ["rank >= 9"]\n')
    loose = '[[Tips]]\r\nIf = "Turns up"\r\nPrefer = "MOST face-down, in suit"\r\n'
    loose += '[[Tips]]\r\nif = ["rank≥9"]'
    Path("loose.toml").write_text(f'\ufeffBase = "Tips"\r\n{loose}', "utf-8")
    neat, typed = (
        cli(f"play 1 --player {name}.toml --format json").json for name in ("neat", "loose")
    )
    assert neat == typed
    assert set(neat["tips"]) == {1, 2, None}


def test_a_list_makes_the_moves_that_a_deal_must_wait_for():
    game = Game.of("spiderette", 1, "deal-when=stuck")
    only_deals = CompiledPlayer("list", "tips").with_tips((Tip((Term("deal"),)),))
    for deal in range(1, 6):
        start = numbered_position(game, deal)
        steps = naive_tips.follow(only_deals.tips, naive.read(str(start)), game, 5000)
        assert moves_of(only_deals, start) == [move for move, _ in steps]
        assert {tip for _, tip in steps} == {1, None}


def test_a_weighted_player_may_still_be_called_tips(cli):
    Path("old.toml").write_text('name = "tips"\nbase = "greedy"\ninherit = true\n')
    own, greedy = cli(
        "run --player old.toml,greedy --suits 1 --variant spiderette --deals 30 --format json"
    ).json
    assert (own["player"], own["wins"]) == ("tips", greedy["wins"])


def test_the_tallest_column_fills_an_empty_one_so_that_a_deal_can_follow():
    start = numbered_position(Game.of("spiderette", 1), 2)
    only_empties = CompiledPlayer("list", "tips").with_tips((Tip((Term("empties_column"),)),))
    moves, tips = moves_of(only_empties, start), deciding_tips(only_empties, start)
    assert (moves[:2], tips[:2]) == (["1>2", "7>1"], [1, None])


def test_a_users_fact_and_measure_choose_as_the_built_in_ones_do(cli):
    Path("ideas.py").write_text(
        "import pauchok\n"
        "@pauchok.feature\n"
        "def reveals(table, move):\n"
        '    """It shows a new card."""\n'
        "    hidden = 0 if move.is_deal else table.face_down(move.source)\n"
        "    return hidden > 0 and hidden + move.cards == table.height(move.source)\n"
        "@pauchok.feature\n"
        "def hidden(table, move):\n"
        "    return 0 if move.is_deal else table.face_down(move.source)\n"
    )
    own = FIRST.replace("turns_up", "reveals").replace("face_down", "hidden")
    Path("own.toml").write_text(f'base = "tips"\nfeatures = ["ideas.py"]\n{own}')
    Path("plain.toml").write_text(f'base = "tips"\n{FIRST}')
    own, plain = (
        cli(f"play 5 --player {name}.toml --format json").json for name in ("own", "plain")
    )
    assert own == plain
    assert "“reveals”: It shows a new card." in cli("tips own.toml --deals 5").out


def test_a_stored_list_is_shown_again_and_an_edited_one_is_refused(cli):
    Path("my.toml").write_text(f'base = "tips"\n{FIRST}')
    command = (
        "run --player my.toml,tips --variant spiderette --suits 1 --deals 3 --out out --no-plot"
    )
    cli(command)
    fresh = cli("play 2 --player my.toml --suits 1 --format json").json
    Path("my.toml").write_text(f'base = "tips"\n{FIRST.replace("most", "least")}')
    assert cli("play 2 --from out --player my --format json").json == fresh
    assert "player my changed" in cli.error(command)


def test_play_says_which_tip_chose_each_move(cli):
    tips = cli("play 7 --player tips --format json").json["tips"]
    text = cli("play 7 --player tips").out
    assert text.count("(Tip 1)") == tips.count(1) > 0
    assert text.count("(No tip applies.)") == tips.count(None) > 0
    assert cli("play 7 --player tips --format csv").out.startswith("step,move,what,tip\n")
    assert "(Tip 1)" in cli("play 7 --player tips --format html").out


@pytest.mark.parametrize("variant", WITH_A_WASTE)
def test_every_shipped_list_wins_some_games_with_a_waste(variant):
    games = pauchok.run(variant, 4, [f"tips:count={count}" for count in COUNTS], deals=300, jobs=1)
    assert games.groupby("player", observed=True)["won"].any().all()
