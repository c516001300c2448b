"""One reviewed game, and what it shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from pauchok.engine.analysis.calibration import is_calibrated
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position, game_of
from pauchok.engine.players.expert.network_files import NetworkFile
from pauchok.engine.players.expert.shipped import has_network

NOTABLE_LOSS = 0.02
NOTABLE_LUCK = 0.08
_KEY_MOVES = 3
_SMALL_ERROR = 0.06  # the judge finds more than this in few of the expert's games


class Step(NamedTuple):
    move: Move
    chance: float  # after the move, and any card that it showed
    loss: float
    luck: float
    better: list[Move]  # a line up to the next new card; none if the move cost nothing


class Cause(Enum):
    """What decided a game."""

    WON_WELL = auto()
    WON_DESPITE_MISTAKES = auto()
    BAD_LUCK = auto()
    BAD_PLAY = auto()
    LUCK_AND_PLAY = auto()
    STOPPED = auto()


@dataclass(frozen=True)
class GameReview:
    opening: Position
    player: str | None
    mode: str
    key: int | str | None  # the deal's number or id
    won: bool
    start: float
    steps: list[Step]
    # With hindsight. Positions go by the number of moves made.
    lost_at: int | None
    last_winnable: int | None
    first_unwinnable: int | None
    winning_line: list[Move]
    network: NetworkFile | None = None  # the judge's, if it was not a shipped one

    @classmethod
    def of(
        cls, row: Mapping[str, Any], opening: Position, network: NetworkFile | None
    ) -> "GameReview":
        lines = [list(map(Move.parse, line.split())) for line in row["better_lines"]]
        moves = map(Move.parse, row["moves"])
        return cls(
            opening,
            network=network,
            key=row["deal"] or row["label"],
            steps=list(map(Step, moves, row["chances"], row["losses"], row["lucks"], lines)),
            winning_line=list(map(Move.parse, row["winning_line"])),
            **{name: row[name] for name in ("player", "mode", "won", "start")},
            **{name: row[name] for name in ("lost_at", "last_winnable", "first_unwinnable")},
        )

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps]

    @property
    def is_rough(self) -> bool:
        return not is_calibrated(game_of(self.opening), self.network)

    @property
    def error(self) -> float:
        return sum(step.loss for step in self.steps)

    @property
    def cards(self) -> float:
        """All change in the chance that no move caused: luck, and what a deeper look then found."""
        return self.last_chance - self.start + self.error

    @property
    def last_chance(self) -> float:
        return self.steps[-1].chance if self.steps else self.start

    @property
    def key_moves(self) -> list[int]:
        """The numbers of the few dearest moves, in the order they were played."""
        losses = {n: step.loss for n, step in enumerate(self.steps, 1) if step.loss >= NOTABLE_LOSS}
        return sorted(sorted(losses, key=losses.__getitem__, reverse=True)[:_KEY_MOVES])

    @property
    def key_luck(self) -> int | None:
        """The number of the move whose cards did most toward the result."""
        toward = [step.luck if self.won else -step.luck for step in self.steps]
        return toward.index(max(toward)) + 1 if max(toward, default=0) >= NOTABLE_LUCK else None

    @property
    def cause(self) -> Cause | None:
        """None where the chances cannot bear a verdict: with no network, or with no luck at all."""
        is_suited = not self.network and has_network(game_of(self.opening))
        is_judged_well = is_suited or not self.is_rough
        if not is_judged_well or not self.opening.view().unseen:
            return None
        if self.won:
            return Cause.WON_WELL if self.error < _SMALL_ERROR else Cause.WON_DESPITE_MISTAKES
        if self.last_chance > max(_SMALL_ERROR, self.error, -self.cards):
            return Cause.STOPPED
        if self.error < max(_SMALL_ERROR, -self.cards / 2):
            return Cause.BAD_LUCK
        return Cause.BAD_PLAY if self.error > -2 * self.cards else Cause.LUCK_AND_PLAY
