"""An experiment: games, deals, players and a seed."""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from pauchok.engine.errors import InputError, quote, whole_number
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.deals import DEFAULT_DEALS, MOST_DEALS, Deals, deal_range
from pauchok.engine.game.shuffles import LAST_RANGE_DEAL
from pauchok.engine.game.terms import UNDO
from pauchok.engine.game.variants import Game, GameChoice, split_names, split_variants
from pauchok.engine.players.options import MOST_UNDOS
from pauchok.engine.players.records import Swept
from pauchok.engine.plugins.classes.player import MOVE_TIMEOUT
from pauchok.engine.plugins.specs import (
    AnyPlayer,
    PlayerSpec,
    adjusted,
    distinct,
    parse_players,
    split_players,
)
from pauchok.engine.running.given_deals import (
    GivenDeals,
    deals_given,
    given_deals,
    once_each,
    with_origin,
)
from pauchok.engine.running.sweeps import Sweep, game_choices, player_settings
from pauchok.engine.running.tasks import Play, Request, Solve
from pauchok.engine.solver.verdicts import DEFAULT_BUDGET, LARGEST_BUDGET
from pauchok.engine.storage.populations import LISTED

LARGEST_SEED = 2**64 - 1
LONGEST_TIMEOUT = 10**6


def solver_budget(budget: object, default: int) -> int:
    return default if budget is None else whole_number("--budget", budget, 1, LARGEST_BUDGET)


def checked_seconds(value: object) -> float:
    try:
        seconds = float(str(value))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise InputError(
            f"--time-limit must be seconds, above 0 and up to {LONGEST_TIMEOUT:,}, such as 30 or "
            f"0.5, not {quote(value)}."
        )
    return seconds


def solve_task(game: Game, budget: object, short: object, time_limit: object) -> Solve:
    """From values as a user gave them."""
    seconds = None if time_limit is None else checked_seconds(time_limit)
    return Solve(game, solver_budget(budget, DEFAULT_BUDGET), bool(short), seconds)


def _count(flag: str, value: object, default: int, lowest: int, highest: int) -> int:
    return default if value is None else whole_number(flag, value, lowest, highest)


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, Hashable) or value not in (True, False):
        raise InputError(f"{name} must be true or false, not {quote(value)}.")
    return bool(value)


def _swept(player: AnyPlayer, settings: Mapping[str, object]) -> AnyPlayer:
    return replace(adjusted(player, settings), swept=Swept(player.name, settings))


def check_honest(player: str, mode: str) -> None:
    if mode == UNDO:
        raise InputError(
            f"--adjust-luck cannot be used with undo: {player} may have seen a card before it "
            "comes, so its luck does not average zero. Leave out that player, or the flag."
        )


def check_fair(from_a_file: bool, said_to_be_fair: bool) -> None:
    if from_a_file and not said_to_be_fair:
        raise InputError(
            "--adjust-luck holds only for fair shuffles, and deals from a file may have been "
            "picked, say for being winnable. If these are unpicked, fair shuffles, add "
            "--fair-shuffles."
        )


def listed_paths(paths: object) -> tuple[Path, ...]:
    """One path or several, each once."""
    if paths is None:
        return ()
    if isinstance(paths, str) or not isinstance(paths, Iterable):
        return (Path(str(paths)),)
    if not (listed := tuple(dict.fromkeys(Path(str(path)) for path in paths))):
        raise InputError("deals_from is an empty list. Name a file, or leave it out.")
    return listed


def checked_seed(seed: object) -> int:
    return _count("--seed", seed, 0, 0, LARGEST_SEED)


@dataclass(frozen=True)
class Plan:
    games: GameChoice = field(default_factory=GameChoice)
    players: tuple[PlayerSpec, ...] = ()
    deals: int | None = None  # None leaves the number to the study
    given: GivenDeals = ()  # deal numbers or positions, in place of a range
    first_deal: int | None = None
    deals_from: tuple[Path, ...] = ()
    encoding: str | None = None  # of those files
    seed: int = 0
    undos: int = 0
    move_timeout: int = MOVE_TIMEOUT
    adjust_luck: bool = False
    fair_shuffles: bool = False  # the user's word that deals from a file were not picked
    sweep: Sweep = field(default_factory=dict)
    folder: Path = Path()  # where the players' files are
    title: str = ""

    @classmethod
    def of(
        cls,
        variants: object = None,
        suits: object = None,
        rules: object = None,
        players: object = None,
        *,
        deals: object = None,
        first_deal: object = None,
        deals_from: object = None,
        encoding: object = None,
        seed: object = None,
        undos: object = None,
        move_timeout: object = None,
        adjust_luck: object = False,
        fair_shuffles: object = False,
        folder: Path = Path(),
    ) -> "Plan":
        """Check values as a user gave them: from flags, arguments or a file. None is not given."""
        if deals_from is not None and first_deal is not None:
            raise InputError("--first-deal is for a range, and --deals-from for a file. Keep one.")
        given = given_deals(deals)
        if given and (deals_from is not None or first_deal is not None):
            raise InputError("a list of deals takes the place of first_deal and deals_from.")
        adjusts = _switch("adjust_luck", adjust_luck)
        if _switch("fair_shuffles", fair_shuffles) and not adjusts:
            raise InputError("--fair-shuffles belongs to --adjust-luck. Add that, or leave it out.")
        return cls(
            games=GameChoice(split_variants(variants), split_names(suits), split_names(rules)),
            players=tuple(split_players(players, folder)),
            deals=None if deals is None or given else whole_number("--deals", deals, 1, MOST_DEALS),
            given=given,
            first_deal=None if first_deal is None else parse_deal_number(first_deal),
            deals_from=listed_paths(deals_from),
            encoding=None if encoding is None else str(encoding),
            seed=checked_seed(seed),
            undos=_count("--undos", undos, 0, 0, MOST_UNDOS),
            move_timeout=_count("--move-timeout", move_timeout, MOVE_TIMEOUT, 1, LONGEST_TIMEOUT),
            adjust_luck=adjusts,
            fair_shuffles=bool(fair_shuffles),
            folder=folder,
        )

    @property
    def chooses_deals(self) -> bool:
        return any((self.deals, self.given, self.first_deal, self.deals_from))

    def _deals_of(self, choice: GameChoice, usual: int, narrow: bool) -> Mapping[Game, Deals]:
        if self.given:
            found = deals_given(self.given, choice, narrow)
            return {game: with_origin(deals, LISTED) for game, deals in found.items()}
        if self.deals_from:
            from pauchok.engine.formats.deals.reading import read_deals  # slow to import

            found = read_deals(self.deals_from, choice, narrow, self.encoding)
            name = " + ".join(path.name for path in self.deals_from)
            return {game: with_origin(deals, name)[: self.deals] for game, deals in found.items()}
        first = self.first_deal or 1
        fitting = max(1, min(usual, LAST_RANGE_DEAL - first + 1))
        games = (choice.for_one_game() if narrow else choice).games()
        return dict.fromkeys(games, deal_range(first, self.deals or fitting))

    def listed_deals(self, usual: int = DEFAULT_DEALS, narrow: bool = False) -> dict[Game, Deals]:
        """`usual` is a range's length if none was given, and `narrow` defaults to one game."""
        found: dict[Game, Deals] = {}
        for choice in game_choices(self.games, self.sweep):
            found |= self._deals_of(choice, usual, narrow)
        return found

    def deals_by_game(self, usual: int = DEFAULT_DEALS, narrow: bool = False) -> dict[Game, Deals]:
        """The listed deals, with each deck once."""
        return once_each(self.listed_deals(usual, narrow))

    def load_players(self) -> list[AnyPlayer]:
        """Each player under each combination of the swept options and weights."""
        players = parse_players(self.players, self.undos, self.move_timeout, self.folder)
        settings = player_settings(self.sweep)
        return distinct(_swept(p, each) if each else p for p in players for each in settings)

    def plays(self, usual: int = DEFAULT_DEALS, narrow: bool = False) -> list[Request[Play]]:
        by_game = self.deals_by_game(usual, narrow)
        players = self.load_players()
        task = Play
        if self.adjust_luck:
            from pauchok.engine.running.play_with_luck import PlayWithLuck

            task = PlayWithLuck
            check_fair(bool(self.deals_from or self.given), self.fair_shuffles)
            for player in players:
                check_honest(player.name, player.mode)
        return [
            Request(task(game, player, self.seed), deals)
            for game, deals in by_game.items()
            for player in players
        ]

    def solves(self, budget: object, short: object, time_limit: object) -> list[Request[Solve]]:
        return [
            Request(solve_task(game, budget, short, time_limit), deals)
            for game, deals in self.deals_by_game().items()
        ]
