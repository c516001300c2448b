"""The `casual` player and `imitate`. The people here are simulated by other kinds of player."""

import functools
import json
import tempfile
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

import pauchok
from benchmarks.measuring import MAIN_FAMILIES, chosen, play, rate_text, show, timed
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.openings import work_in
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.players.games import stream_seeds
from pauchok.engine.players.referee import Ending
from pauchok.engine.statistics.intervals import mean_interval
from tests.simulated_people import CROWDS, Person, chances, log_rows

SKILLS = (0, 0.25, 0.5, 0.75, 1)
SKILL_DEALS = 2000
CHECK_DEALS = 20_000
TARGETS = {"spiderette-1": 0.55, "spiderette-2": 0.25, "spiderette-4": 0.03, "spidike": 0.35}

LOGGED = deal_range(FIRST_TRAINING_DEAL + 10**7, 1000)
GAMES_A_DEAL = 4
UNSEEN = deal_range(1, 500)
CROWD_PLAYS = 24
MODEL_PLAYS = 60  # about as long as the grade takes
GAMES_WITH_MOVES = 400
# The budgets and noises of the planners behind a deal's `difficulty`. Each plays ten times.
PANEL = [Person(f"planner:budget={b}:noise={n}") for b, n in ((10, 0.6), (100, 0.4), (1000, 0.2))]


def _named(game):
    return {"variant": game.variant.name, "suits": game.suits}


def skills(settings):
    """casual's win rate, the moves of its won games and its speed, from skill 0 to 1"""
    for game, _ in chosen(settings, dict.fromkeys(MAIN_FAMILIES)):
        for player in (*(f"casual:skill={skill}" for skill in SKILLS), "planner"):
            games, _, seconds = play(game, player, SKILL_DEALS, jobs=1)
            moves = games.loc[games["won"], "move_count"].mean()
            figure = f"{rate_text(games)}; {len(games) / seconds:,.0f} a second"
            figure += f"; {moves:.0f} moves" if games["won"].any() else ""
            show(f"{game.title}, {player}", figure)


def win_rates(settings):
    """how near imitate --win-rate comes on fresh deals, and how soon"""
    for game, target in chosen(settings, TARGETS):
        fit = timed(pauchok.imitate, target, **_named(game))
        games = play(game, fit.value.player, CHECK_DEALS, first_deal=100_001).value
        near = abs(games["won"].mean() - target) <= 0.01
        show(f"{game.title}, asked for {target:.0%}", rate_text(games), "within a point", near)
        seconds = f"{fit.cpu_seconds:.0f} processor seconds"
        show(f"{game.title}, time", seconds, "a minute of two cores", fit.cpu_seconds < 120)


def _imitation(game, rows):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return pauchok.imitate(games=path, **_named(game))


@functools.cache
def _grade_terms(game, deals):
    """A constant, the difficulty and its logit, so that the curve fitted to them is flexible."""
    plays = np.array([each.play(game, deals, 100 + n) for each in PANEL for n in range(10)])
    work = (plays["turned_up"] + plays["removed"]) / work_in(game.variant)
    won = plays["ending"] == Ending.WON
    progress = (work * ~won).sum(axis=0) / np.maximum((~won).sum(axis=0), 1)
    ease = (won.sum(axis=0) + progress) / len(plays)
    return np.column_stack([np.ones(len(deals)), ease, logit((ease + 0.02) / 1.04)])


def _chances_by_grade(game, rows):
    """By logistic regression on the same log."""
    terms = _grade_terms(game, LOGGED)[[LOGGED.numbers.index(row["deal"]) for row in rows]]
    signs = np.where([row["won"] for row in rows], 1, -1)
    best = minimize(lambda slopes: -log_expit(signs * (terms @ slopes)).sum(), np.zeros(3))
    return expit(_grade_terms(game, UNSEEN) @ best.x)


def _chances_by_model(game, player):
    openings, identities = UNSEEN.openings(game), UNSEEN.identities()
    plays = [
        player.play(game, openings, stream_seeds(0, identities, n)) for n in range(MODEL_PLAYS)
    ]
    return (np.array(plays)["ending"] == Ending.WON).mean(axis=0)


def _brier(foretold, share_won):
    """By deal: the mean squared error over the crowd's games on it."""
    return foretold**2 - 2 * foretold * share_won + share_won


def _crowds(settings):
    games = chosen(settings, dict.fromkeys(("spiderette-1", "spiderette-2", "spidike")))
    return [(game, name, crowd) for game, _ in games for name, crowd in CROWDS.items()]


def prediction(settings):
    """Brier scores on unseen deals: an imitation of a log's results, and the difficulty grade"""
    for game, name, crowd in _crowds(settings):
        rows = [
            row
            for visit in range(GAMES_A_DEAL)
            for row in log_rows(crowd, game, LOGGED.numbers, visit=visit)
        ]
        imitation, truth = _imitation(game, rows), chances(crowd, game, UNSEEN, CROWD_PLAYS)
        foretold = _chances_by_model(game, imitation.player)
        model, noise = _brier(foretold, truth), foretold * (1 - foretold) / (MODEL_PLAYS - 1)
        grade = _brier(_chances_by_grade(game, rows), truth)
        flat, gain = _brier(imitation.sample.observed.value, truth), mean_interval(grade - model)
        figure = (
            f"wins {truth.mean():.1%}; imitation {model.mean():.4f}, grade {grade.mean():.4f}, one "
            f"rate for all {flat.mean():.4f}; gain {gain.value:+.4f} ({gain.low:+.4f} to "
            f"{gain.high:+.4f}); endless plays would add {noise.mean():.4f}; "
            f"{imitation.player.options}"
        )
        show(f"{game.title}, {name}", figure, "a gain", gain.low > 0)


def agreement(settings):
    """the share of held-back moves that an imitation foretells, beside greedy and chance"""
    for game, name, crowd in _crowds(settings):
        rows = log_rows(crowd, game, LOGGED.numbers[:GAMES_WITH_MOVES], with_moves=True)
        imitation = _imitation(game, rows)
        casual, greedy, chance, _, moves = imitation.agreement
        figure = (
            f"{casual.value:.1%} ({casual.low:.1%} to {casual.high:.1%}) of {moves:,} moves; "
            f"greedy {greedy.value:.1%}, chance {chance.value:.1%}; of the log's deals it wins "
            f"{imitation.rate_on_log.value:.1%}, the crowd {imitation.sample.observed.value:.1%}"
        )
        show(f"{game.title}, {name}", figure, "above greedy", casual.low > greedy.value)
