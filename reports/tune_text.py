"""What tuning gained, in plain sentences."""

from pauchok.engine.running.frames import game_id_of, records
from pauchok.engine.studies.tune.tuning import TuningResult
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.wording import game_title, percent, points


def tuning_text(result: TuningResult) -> str:
    (pair,) = records(result.gain.pairs)
    values = {
        "game": game_title(result.gain.legend.games[game_id_of(pair)]),
        "last": number(int(pair["games"])),
        "before": percent(pair["second_win_rate"]),
    }
    if result.kept_start:
        verdict = ngettext(
            "Tuning showed no gain on {count} fresh training deal, so the player is saved with "
            "its starting values.",
            "Tuning showed no gain on {count} fresh training deals, so the player is saved with "
            "its starting values.",
            result.choice_deals,
        )
        advice = gettext(
            "{game}, deals 1–{last}: it wins {before}. More --generations or --deals may find a "
            "gain, and more --test-deals can show a smaller one.",
            **values,
        )
        return f"{verdict}\n{advice}"
    gain = gettext(
        "{game}, deals 1–{last}, none of them trained on: {before} before tuning and {after} "
        "after.\nThe gain is {gain} points (95% interval {low} to {high}).",
        after=percent(pair["first_win_rate"]),
        gain=points(pair["difference"]),
        low=points(pair["ci_low"]),
        high=points(pair["ci_high"]),
        **values,
    )
    if result.values or pair["ci_low"] > 0:
        return gain
    advice = gettext(
        "That does not show the new network to be better. With a longer --time-limit, the same "
        "command trains it further."
    )
    return f"{gain}\n{advice}"
