"""An experiment: games, deals, players and a seed, from flags, arguments or a TOML file."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from pauchok.engine.errors import InputError, in_source, unknown_name, whole_number
from pauchok.engine.formats.deals.reading import read_deals
from pauchok.engine.game.deal_numbers import parse_deal_number
from pauchok.engine.game.deals import DEFAULT_DEALS, MOST_DEALS, Deals, deal_range
from pauchok.engine.game.shuffles import LAST_RANGE_DEAL
from pauchok.engine.game.variants import Game, GameChoice, split_names
from pauchok.engine.players.options import MOST_UNDOS
from pauchok.engine.players.plugins.player import MOVE_TIMEOUT
from pauchok.engine.players.specs import AnyPlayer, adjusted, distinct, parse_players
from pauchok.engine.running.tasks import Play, Request, Solve
from pauchok.engine.solver.verdicts import DEFAULT_BUDGET, LARGEST_BUDGET
from pauchok.engine.textfiles import check_format_version, read_toml

FORMAT_VERSION = 1
LARGEST_SEED = 2**64 - 1
MOST_SWEPT = 1000
FOUR_SUIT_BUDGET = 3_000_000
_SINGULARS = {"variant": "variants", "player": "players", "rule": "rules"}


def usual_budget(game: Game) -> int:
    """Whole runs in four suits leave so many deals open that the full budget would be slow."""
    return FOUR_SUIT_BUDGET if game.suits == 4 and not game.variant.one_by_one else DEFAULT_BUDGET


def solver_budget(budget: object, default: int) -> int:
    return default if budget is None else whole_number("--budget", budget, 1, LARGEST_BUDGET)


@dataclass(frozen=True)
class Plan:
    """Values are as the user gave them, and None where none was given."""

    variants: Any = None
    suits: Any = None
    rules: Any = None
    players: Any = None
    deals: Any = None
    first_deal: Any = None
    deals_from: Any = None
    seed: Any = None
    undos: Any = None
    move_timeout: Any = None
    sweep: Mapping[str, list[Any]] = field(default_factory=dict)
    folder: Path = Path()  # where the players' files are

    def overridden_by(self, flags: "Plan") -> "Plan":
        given = {
            name: getattr(flags, name)
            for name in PLAN_KEYS
            if getattr(flags, name) not in (None, (), {})
        }
        ousted: dict[str, Any] = {"folder": flags.folder} if "players" in given else {}
        if "deals_from" in given:
            ousted |= {"deals": None, "first_deal": None}
        return replace(self, **(ousted | given))

    @property
    def checked_seed(self) -> int:
        return whole_number("--seed", 0 if self.seed is None else self.seed, 0, LARGEST_SEED)

    def _deals_under(self, rules: list[str], usual: int, narrow: bool) -> Mapping[Game, Deals]:
        choice = GameChoice(self.variants, self.suits, rules)
        if self.deals_from is None:
            choice = choice.for_one_game() if narrow else choice
            first = parse_deal_number(1 if self.first_deal is None else self.first_deal)
            fitting = max(1, min(usual, LAST_RANGE_DEAL - first + 1))
            return dict.fromkeys(
                choice.games(), deal_range(first, fitting if self.deals is None else self.deals)
            )
        if self.first_deal is not None:
            raise InputError("--first-deal is for a range, and --deals-from for a file. Keep one.")
        most = (
            MOST_DEALS if self.deals is None else whole_number("--deals", self.deals, 1, MOST_DEALS)
        )
        return {
            game: deals[:most]
            for game, deals in read_deals(self.deals_from, choice, narrow).items()
        }

    def deals_by_game(self, usual: int = DEFAULT_DEALS, narrow: bool = False) -> dict[Game, Deals]:
        """`usual` is a range's length if none was given, and `narrow` defaults to one game."""
        found: dict[Game, Deals] = {}
        for swept in self.sweep.get("rules", [None]):
            found |= self._deals_under(split_names([self.rules, swept]), usual, narrow)
        return found

    def checked_players(self) -> list[AnyPlayer]:
        undos = whole_number("--undos", self.undos or 0, 0, MOST_UNDOS)
        timeout = whole_number(
            "--move-timeout",
            MOVE_TIMEOUT if self.move_timeout is None else self.move_timeout,
            1,
            10**6,
        )
        players = parse_players(self.players, undos, timeout, self.folder)
        swept = {name: values for name, values in self.sweep.items() if name != "rules"}
        settings = [
            dict(zip(swept, values, strict=True)) for values in itertools.product(*swept.values())
        ]
        return distinct(adjusted(p, each) if each else p for p in players for each in settings)

    def plays(self, usual: int = DEFAULT_DEALS) -> list[Request]:
        seed = self.checked_seed
        by_game = self.deals_by_game(usual)
        players = self.checked_players()
        return [
            Request(Play(game, p, seed), deals) for game, deals in by_game.items() for p in players
        ]

    def solves(self, budget: object) -> list[Request]:
        return [
            Request(Solve(game, solver_budget(budget, usual_budget(game))), deals)
            for game, deals in self.deals_by_game().items()
        ]


PLAN_KEYS = [each.name for each in fields(Plan) if each.name != "folder"]


def _plural_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    plural = {_SINGULARS.get(key, key): value for key, value in table.items()}
    if len(plural) < len(table):
        raise InputError("a key is given both in the singular and in the plural. Keep one.")
    return plural


def _checked_sweep(sweep: object) -> dict[str, list[Any]]:
    if not isinstance(sweep, dict) or not all(isinstance(v, list) and v for v in sweep.values()):
        raise InputError("[sweep] needs a list for each key, as in budget = [100, 1000].")
    if math.prod(map(len, sweep.values())) > MOST_SWEPT:
        raise InputError(f"a sweep has at most {MOST_SWEPT:,} combinations. Shorten its lists.")
    return _plural_keys(sweep)


def _plan_from(table: dict[str, Any], folder: Path) -> Plan:
    if not table:
        raise InputError("it sets nothing. Add players, variants or deals.")
    for key, value in table.items():
        if key not in PLAN_KEYS:
            raise unknown_name("key", key, PLAN_KEYS)
        if key != "sweep" and (isinstance(value, dict) or value == []):
            raise InputError(f"{key} needs a value, or a list of values.")
    if "deals_from" in table:
        table["deals_from"] = folder / str(table["deals_from"])
    sweep = _checked_sweep(table.pop("sweep", {}))
    return Plan(**table, sweep=sweep, folder=folder)


def read_plan(path: str | Path) -> Plan:
    """Paths in the file start from its own folder."""
    table = read_toml(path)
    check_format_version(table.pop("format_version", FORMAT_VERSION), FORMAT_VERSION, path)
    table.pop("title", None)
    try:
        return _plan_from(_plural_keys(table), Path(path).parent)
    except InputError as error:
        raise in_source(str(path), error) from None
