"""`tips`, as `pauchok` offers it. It joins the engine's study to the sentences that word it."""

from typing import NamedTuple, Unpack

import pandas as pd

from pauchok.api.arguments import Place, Playing, plan_of, runner_of, spelt_out
from pauchok.engine.plugins.specs import AnyPlayer, PlayerSpec
from pauchok.engine.studies.tips.study import SearchLimits, TipsStudy
from pauchok.reports.language import ENGLISH, speaking
from pauchok.reports.tips.sheet import sheet_html, sheet_record, sheet_text


class TipSheet(NamedTuple):
    player: AnyPlayer  # for `run`, `compare` or `play`
    win_rate: float
    ci_low: float
    ci_high: float
    moves: float | None
    tips: pd.DataFrame
    text: str
    html: str

    def __str__(self) -> str:
        return self.text


@spelt_out
def tips(
    player: PlayerSpec | None = None,
    *,
    variant: Place = None,
    suits: int | None = None,
    count: int | None = None,
    generations: int | None = None,
    time_limit: float | None = None,
    lang: str = ENGLISH,
    **shared: Unpack[Playing],
) -> TipSheet:
    """Measure a list of tips or, with `count`, find the best one, as the `tips` command does.

    With `out`, a TOML file, the list that is found is written there and the search can be resumed.
    """
    plan = plan_of(shared, variants=variant, suits=suits, players=player)
    study = TipsStudy.of(plan, SearchLimits(count, generations, time_limit, shared.get("out")))
    with speaking(lang), runner_of(shared, out=None) as runner:
        measured = study.run(runner)
        rows = pd.DataFrame(sheet_record(measured)["tips"])
        sheets = sheet_text(measured), sheet_html(measured)
    return TipSheet(measured.player, *measured.win_rate, measured.moves, rows, *sheets)
