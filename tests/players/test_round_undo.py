import pauchok
from pauchok.engine.game.position import numbered_position, table_of
from pauchok.engine.game.variants import Game
from pauchok.engine.players.round_undo import preparations
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.search.scores import build_scores, to_points
from tests.helpers import board

HONEST = "planner:budget=200"
UNDOER = f"{HONEST}:undos=1:back=deal"


def test_it_keeps_every_honest_win_and_adds_some():
    games = pauchok.run("spidike", players=[HONEST, UNDOER], deals=150)
    honest, undoing = (games.loc[games["player"] == name] for name in (HONEST, UNDOER))
    assert set(undoing["mode"]) == {"undo"}
    gains = undoing["won"].to_numpy(int) - honest["won"].to_numpy(int)
    assert (gains.min(), gains.max()) == (0, 1)


def test_it_changes_nothing_before_the_latest_deal(cli):
    changed = 0
    for deal in range(1, 9):
        honest, undone = (
            cli(f"play {deal} --suits 4 --format json --player {player}").json["moves"]
            for player in (HONEST, UNDOER)
        )
        latest = max(place for place, move in enumerate(honest) if move == "deal")
        assert undone[:latest] == honest[:latest]
        changed += undone != honest
    assert changed


def test_it_prepares_by_the_next_round_and_by_no_other_hidden_card():
    game = Game.of("spidike", 4)
    scores = build_scores(to_points(parse_player("planner").weights_in(game)))
    *columns, stock = str(numbered_position(game, 3)).split("\n")
    cards = stock.split()[1:]

    def prepared(order):
        text = "\n".join([*columns, f"stock: {' '.join(order)}"])
        return preparations(scores, game.rules, table_of(board(text, "spidike", 4)))

    assert prepared(cards) == prepared(cards[:7] + cards[:6:-1])
    assert prepared(cards) != prepared(cards[::-1])
