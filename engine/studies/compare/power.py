"""How many deals a comparison needs to show a gap.

That rests on the discordant share: the deals that one of the two players wins alone.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError, quote, whole_number
from pauchok.engine.running.frames import GAME, records
from pauchok.engine.statistics.intervals import wilson
from pauchok.engine.statistics.paired import POWER, deals_to_show
from pauchok.engine.storage.populations import POPULATION
from pauchok.engine.studies.compare.contests import Comparison, all_pairs
from pauchok.engine.studies.shares import checked_share, share_in

PILOT_DEALS = 200
_MOST_COMPARISONS = 10**6


def _share_within(flag: str, value: object, lowest: float, highest: float) -> float:
    if not lowest <= (share := share_in(value)) <= highest:
        raise InputError(
            f"{flag} must be from {100 * lowest:g}% to {100 * highest:g}%, written with a % sign "
            f"or as a fraction of 1, not {quote(value)}."
        )
    return share


class PowerGoal(NamedTuple):
    gap: float
    power: float
    comparisons: int | None  # that share the 5%; None leaves it to the pilot

    @classmethod
    def of(cls, gap: object, power: object, comparisons: object) -> "PowerGoal":
        """From values as a user gave them."""
        return cls(
            _share_within("--gap", gap, 1e-5, 0.9),
            POWER if power is None else _share_within("--power", power, 0.5, 0.999),
            None
            if comparisons is None
            else whole_number("--comparisons", comparisons, 1, _MOST_COMPARISONS),
        )

    def row(self, discordant: float, usual_comparisons: int = 1) -> dict[str, Any]:
        """A gap is made of discordant deals, so there are at least that many."""
        tests = self.comparisons or usual_comparisons
        deals = deals_to_show(self.gap, max(discordant, self.gap), tests, self.power)
        asked = {"gap": self.gap, "power": self.power, "comparisons": tests}
        return asked | {"discordant": discordant, "deals": deals}


def _discordant_if_independent(gap: float, win_rate: object) -> float:
    """Without a win rate, the one that needs most deals."""
    weaker = (1 - gap) / 2 if win_rate is None else checked_share("--win-rate", win_rate)
    if (stronger := weaker + gap) > 1:
        raise InputError(
            "--win-rate is the weaker player's, and with --gap passes 100%. Lower one."
        )
    return weaker * (1 - stronger) + stronger * (1 - weaker)


def deals_if_assumed(goal: PowerGoal, discordant: object, win_rate: object) -> pd.DataFrame:
    if discordant is None:
        return pd.DataFrame([goal.row(_discordant_if_independent(goal.gap, win_rate))])
    if win_rate is not None:
        raise InputError("--discordant takes the place of --win-rate. Keep one.")
    return pd.DataFrame([goal.row(_share_within("--discordant", discordant, goal.gap, 1))])


def check_nothing_assumed(discordant: object, win_rate: object) -> None:
    if discordant is not None or win_rate is not None:
        raise InputError(
            "players' games take the place of --discordant and --win-rate. Keep one or the other."
        )


def deals_from_pilot(goal: PowerGoal, pilot: Sequence[Comparison]) -> pd.DataFrame:
    """A row for each pair. The range of deals is that of the discordant share's 95% interval."""
    pairs, rows = all_pairs(pilot), []
    names = [*GAME, "first", "second"]
    for pair in records(pairs):
        shares = wilson(pair["only_first"] + pair["only_second"], pair["games"])
        row, low, high = (goal.row(share, len(pairs)) for share in shares)
        known = {name: pair[name] for name in names} | {"pilot_deals": pair["games"]}
        rows.append(known | row | {"deals_low": low["deals"], "deals_high": high["deals"]})
    several = pairs[POPULATION].nunique() > 1
    return pd.DataFrame(rows).join(pairs[[POPULATION] * several])
