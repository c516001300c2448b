"""`imitate`: from a win rate or a log to a player, measured again on other deals."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from pauchok.engine.errors import InputError, whole_number
from pauchok.engine.game.deals import deal_range
from pauchok.engine.game.terms import HONEST
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.players.records import CASUAL
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.search.weights import FORMAT_VERSION
from pauchok.engine.statistics.intervals import Estimate, games_for_precision
from pauchok.engine.studies.imitate.logged import Sample, read_sample
from pauchok.engine.studies.imitate.matching import Dial, FreshGames, Match, match_rate
from pauchok.engine.studies.imitate.moves import (
    FEWEST_GAMES,
    Agreement,
    agreement_on,
    fit_to_moves,
    split_games,
)
from pauchok.engine.studies.imitate.results import fit_to_results
from pauchok.engine.studies.shares import checked_share
from pauchok.engine.writing import check_output_file, check_replaceable, short_digest, write_text


def _signed(text: str) -> str:
    return f"# Written by pauchok imitate, {short_digest(text.encode())[:12]}\n{text}"


def _is_signed(data: bytes) -> bool:
    lines = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    return lines == _signed(lines.partition("\n")[2])


def check_target(path: Path) -> None:
    check_output_file(path, (".toml",))
    check_replaceable(path, "imitate", _is_signed)


def write_player(path: Path, player: CompiledPlayer, game: Game) -> None:
    check_target(path)
    options = player.settings["options"]
    keys = {"format_version": FORMAT_VERSION, "base": player.kind, "skill": player.option("skill")}
    note = f"# A model of people, for {' '.join(game.title.split())}.\n"
    write_text(path, _signed(note + tomli_w.dumps(keys | options)))


_PRECISION = 0.006  # of a match, so that a miss by a point is rarer than one in five hundred
_FEWEST_GAMES, _MOST_GAMES = 100, 10**6
_USUAL_GAMES = (8000, 32_000)  # the fewest and the most
_GAMES_PER_ROW = 8
_TEST_DEALS = 10_000
_RANGE_DEALS = 1000
_UNFITTED = CompiledPlayer(CASUAL, CASUAL)


@dataclass(frozen=True)
class Imitation:
    player: CompiledPlayer  # for `run`, `grade` or `play`
    game: Game
    rate: Estimate  # on fair shuffles that it was not fitted on
    deals: int  # those were deals 1 to this
    sample: Sample | None = None
    rate_on_log: Estimate | None = None
    agreement: Agreement | None = None

    @property
    def figures(self) -> dict[str, Any]:
        """As `--format json` gives them."""
        figures = self.game.identity | {"model": True, "skill": self.player.option("skill")}
        figures |= dict(zip(("win_rate", "ci_low", "ci_high"), self.rate, strict=True))
        figures["deals"] = self.deals
        if self.sample is not None:
            figures |= _with_interval("observed", self.sample.observed)
            figures |= {"games": len(self.sample), "mode": self.sample.mode}
            figures["too_small"] = self.sample.is_too_small
        if self.rate_on_log:
            figures |= _with_interval("expected", self.rate_on_log)
        if agreement := self.agreement:
            figures |= _with_interval("agreement", agreement.casual)
            figures["agreement_greedy"] = agreement.greedy.value
            figures["agreement_chance"] = agreement.chance.value
        return figures


def _with_interval(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _out_of_reach(
    trials: FreshGames, match: Match, games: int, wanted: str, deals: str
) -> InputError:
    other_end = Dial.of_skill(match.player).at(1 - match.setting)
    other = trials.rate(other_end, trials.draw(min(games, _RANGE_DEALS)))
    low, high = sorted((match.rate.value, other.value))
    return InputError(
        f"casual wins from about {low:.1%} to {high:.1%} of {deals}, so it cannot win {wanted}"
    )


@dataclass(frozen=True)
class Imitator:
    game: Game
    target: float
    sample: Sample | None
    games: int  # that a match takes
    seed: int
    out: Path | None

    @classmethod
    def of(
        cls,
        plan: Plan,
        win_rate: object,
        logs: Sequence[str | Path],
        out: Path | None,
        with_undo: bool = False,
        skip_bad: bool = False,
    ) -> "Imitator":
        """Check values as a user gave them. The plan's deals are the games that a match takes."""
        if (win_rate is None) == (not logs):
            raise InputError("give either --win-rate, as in --win-rate 35%, or --games LOG.")
        if not logs and (with_undo or skip_bad or plan.encoding):
            raise InputError("--with-undo, --skip-bad and --encoding are for a log. Add --games.")
        if plan.given:
            raise InputError("imitate picks its own deals. Give a count.")
        asked = plan.deals and whole_number("--deals", plan.deals, _FEWEST_GAMES, _MOST_GAMES)
        game, (fewest, most) = plan.games.one_game(), _USUAL_GAMES
        if out:
            check_target(out)
        if logs:
            sample = read_sample(logs, plan, with_undo, skip_bad)
            usual = min(max(_GAMES_PER_ROW * len(sample), fewest), most)
            return cls(sample.game, sample.observed.value, sample, asked or usual, plan.seed, out)
        target = checked_share("--win-rate", win_rate)
        usual = max(games_for_precision(target, _PRECISION), fewest)
        return cls(game, target, None, asked or usual, plan.seed, out)

    def _to_rate(self, fair: FreshGames) -> Imitation:
        match = match_rate(fair, Dial.of_skill(_UNFITTED), self.target, self.games)
        if not match.rate.low <= self.target <= match.rate.high:
            wanted = f"{self.target:.1%}. Choose a share in that range."
            raise _out_of_reach(fair, match, self.games, wanted, f"the deals of {self.game.title}")
        return self._measured(fair, match.player)

    def _to_log(self, fair: FreshGames, sample: Sample) -> Imitation:
        trials = dataclasses.replace(fair, deals_at=sample.deals_at) if sample.knows_deals else fair
        with_moves = sample.rows.dropna(subset="moves")
        fits_moves = sample.mode == HONEST and len(with_moves) >= FEWEST_GAMES
        seen, held_back = split_games(with_moves)
        start = fit_to_moves(_UNFITTED, self.game, seen) if fits_moves else _UNFITTED
        player, _, rate = match = fit_to_results(trials, start, sample, self.games)
        if rate.high < sample.observed.low and not sample.is_too_small:
            wanted = (
                f"{self.target:.1%}, as the log's players did. Does the log lack abandoned games, "
                "or fail to mark those with undo?"
            )
            raise _out_of_reach(trials, match, self.games, wanted, "the log's deals")
        on_log = trials.rate(player, trials.draw(self._test_deals)) if sample.knows_deals else None
        return dataclasses.replace(
            self._measured(fair, player),
            sample=sample,
            rate_on_log=on_log,
            agreement=agreement_on(player, self.game, held_back) if fits_moves else None,
        )

    @property
    def _test_deals(self) -> int:
        return min(self.games // 2, _TEST_DEALS)

    def _measured(self, fair: FreshGames, player: CompiledPlayer) -> Imitation:
        named = dataclasses.replace(player, name=self.out.stem if self.out else "imitation")
        rate = fair.rate(player, deal_range(1, self._test_deals))
        return Imitation(named, self.game, rate, self._test_deals)

    def run(self, runner: Runner) -> Imitation:
        fair = FreshGames(runner, self.game, self.seed)
        imitation = self._to_rate(fair) if self.sample is None else self._to_log(fair, self.sample)
        if self.out:
            write_player(self.out, imitation.player, self.game)
        return imitation
