"""Section 8: how the figures were made."""

from pauchok.engine import __version__
from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import STANDARD, Game
from pauchok.engine.studies.difficulty.design import Evidence
from pauchok.engine.studies.grade.panel import PLAYS_EACH, STRENGTHS
from pauchok.reports.page.pieces import Section
from pauchok.reports.wording import counted, listed

_PLAYERS = {
    "random": "makes any legal move",
    "greedy": "makes the move that looks best, without looking ahead",
    "planner": (
        "searches the moves that show nothing new, and plays the best line to the next new card"
    ),
    "expert": (
        "is the planner with a learned sense of position; it imagines the next cards, and "
        "plays exactly once nothing is hidden"
    ),
}


def _rules(game: Game) -> str:
    rules, changed = game.rules, f" ({game.rules_label})" * (game.rules_label != STANDARD)
    return (
        f"{game.variant.title}{changed}: {rules.columns} columns, "
        f"{'only the top cards' if game.variant.face_down else 'all cards'} face up, "
        f"{game.variant.stock} in the stock. A descending sequence moves together "
        f"{'whatever its suits' if rules.mixed_runs else 'if it is of one suit'}. An empty column "
        f"takes {'only a king' if rules.kings_only else 'any card'}, and "
        f"{'does not stop' if rules.deal_on_empty else 'must be filled before'} a deal. Cards "
        "leave "
        f"{'one by one, from the ace up' if rules.one_by_one else 'as a whole run, king to ace'}."
    )


def _player(name: str) -> str:
    undo = " With undo it may go back after a loss, remembering the cards it saw." * (
        ":undos=" in name
    )
    own = "is your own player; the manifest holds its definition"
    return f"{_PLAYERS.get(name.split(':')[0], own)}.{undo}"


def _deals(evidence: Evidence) -> str:
    numbers = [frame["deal"].dropna() for frame in (evidence.plays, evidence.verdicts)]
    ends = [int(end) for column in numbers if len(column) for end in (column.min(), column.max())]
    labels = {
        label
        for frame in (evidence.plays, evidence.verdicts)
        for label in frame["label"].dropna().unique()
    }
    parts = [f"numbered deals from {min(ends):,} to {max(ends):,}"] if ends else []
    parts += [f"{counted(len(labels), 'deal')} from your file"] if labels else []
    trained = " The built-in players were trained on deals in that range." * (
        max(ends, default=0) >= FIRST_TRAINING_DEAL
    )
    return f"The report draws on {listed(parts)}. Each figure says how many it uses.{trained}"


def method(evidence: Evidence) -> Section:
    details = {
        "rules": list(dict.fromkeys(map(_rules, evidence.games))),
        "players": {name: _player(name) for name in evidence.ladder},
        "deals": _deals(evidence),
        "budgets": listed(
            [f"{budget:,}" for budget in sorted(evidence.verdicts["budget"].unique())]
        ),
        "panel": (
            f"{PLAYS_EACH} plays each at {listed([f'{budget:,}' for budget, _ in STRENGTHS])} "
            "positions"
        ),
        "seed": evidence.seed,
        "version": __version__,
        "command": evidence.command,
    }
    return Section("method", "Method", details=details)
