"""Recorded games and verdicts, which show any change of play.

`python -m tests.playthroughs.recording` records what is missing or has a new revision. It never
replaces a record of the present revision.
"""

from pathlib import Path
from typing import NamedTuple

import pauchok
from pauchok.engine.game.position import numbered_position
from pauchok.engine.game.variants import SUIT_COUNTS, VARIANTS, Game
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.specs import parse_player
from pauchok.engine.running.single_games import play_position
from pauchok.engine.solver.verdicts import REVISION as SOLVER_REVISION
from tests.helpers import make_fits_tiny, with_budget

FOLDER = Path(__file__).parent
SOLVER_BUDGET = 50_000
# These are recorded at every suit count and with several options. The rest get one quick game.
AT_LENGTH = ("spiderette", "spidike", "will-o-the-wisp", "simple-simon", "spider")

# A file for each subject: the players that it is recorded with, and on which deals.
PLAYERS = {
    "random": {"random": (1, 40_000)},
    "greedy": {"greedy": (1, 2, 40_000), "greedy:noise=0.3": (3,)},
    "planner": {
        "planner": (1, 2, 40_000),
        "planner:budget=50:noise=0.3": (3,),
        "planner:budget=50:deal=last": (4,),
        "planner:budget=50:deal=early": (4,),
        "planner:budget=50:undos=1:back=deal": (5,),
    },
    "expert": {"expert": (1,), "expert:budget=100": (2, 3, 4)},
    "undo": {"planner:budget=50:undos=1": (5,)},
    "solver": {"solver": (1, 6)},
}
SUBJECTS = [*KINDS, "undo", "solver"]


class Case(NamedTuple):
    variant: str
    suits: int
    player: str
    deal: int

    def __str__(self):
        return f"{self.variant} {self.suits} {self.player} {self.deal}"


def revision_of(subject):
    kind = KINDS.get(subject)
    return kind.revision + kind.revised_elsewhere if kind else SOLVER_REVISION


def _players_in(variant, subject):
    if subject in PLAYERS and (variant in AT_LENGTH or subject not in KINDS):
        return PLAYERS[subject]
    return {with_budget(subject, 500): (1,)}


def cases_of(subject):
    return [
        Case(variant, suits, player, deal)
        for variant in VARIANTS
        for suits in (SUIT_COUNTS if variant in AT_LENGTH else [4])
        for player, deals in _players_in(variant, subject).items()
        for deal in deals
    ]


def play(case):
    if case.player == "solver":
        (row,) = pauchok.solve(
            case.variant, case.suits, first_deal=case.deal, deals=1, budget=SOLVER_BUDGET
        ).itertuples()
        return " ".join([row.verdict, str(row.nodes), *row.moves])
    position = numbered_position(Game.of(case.variant, case.suits), case.deal)
    record = play_position(parse_player(case.player), position, 0, case.deal)
    return " ".join([f"({record.ending})", *map(str, record.moves)])


def recorded(subject):
    """The revision that was recorded, and each case's line."""
    path = FOLDER / f"{subject}.txt"
    heading, *lines = path.read_text().splitlines() if path.exists() else ["revision 0"]
    return int(heading.split()[1]), dict(line.split(" = ") for line in lines)


def record(subject):
    revision, kept = recorded(subject)
    kept = kept if revision == revision_of(subject) else {}
    lines = [f"{case} = {kept.get(str(case)) or play(case)}\n" for case in cases_of(subject)]
    (FOLDER / f"{subject}.txt").write_text(f"revision {revision_of(subject)}\n{''.join(lines)}")


if __name__ == "__main__":
    make_fits_tiny()
    for name in SUBJECTS:
        record(name)
