"""What an imitation wins, and how well it fits a log, in plain sentences."""

from collections.abc import Iterator

from pauchok.engine.game.terms import UNDO
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.imitate.logged import Sample
from pauchok.engine.studies.imitate.moves import FEWEST_GAMES, Agreement
from pauchok.engine.studies.imitate.study import Imitation
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.wording import game_title, percent, percent_range


def _share(estimate: Estimate) -> dict[str, str]:
    return {"share": percent(estimate.value), "range": percent_range(estimate.low, estimate.high)}


def _agreement_text(agreement: Agreement) -> str:
    return ngettext(
        "In {count} game held back from the fit of moves, the model foretold {share} of the moves "
        "({range}). The greedy player foretold {greedy}, and a blind guess {chance}.",
        "In {count} games held back from the fit of moves, the model foretold {share} of the moves "
        "({range}). The greedy player foretold {greedy}, and a blind guess {chance}.",
        agreement.games,
        greedy=percent(agreement.greedy.value),
        chance=percent(agreement.chance.value),
        **_share(agreement.casual),
    )


def _findings(imitation: Imitation) -> Iterator[str]:
    yield gettext(
        "{game}: the model wins {share} of fair shuffles (95% interval {range}, deals 1–{last}).",
        game=game_title(imitation.game),
        last=number(imitation.deals),
        **_share(imitation.rate),
    )
    if (sample := imitation.sample) is not None:
        yield ngettext(
            "The log's players won {share} of {count} game ({range}).",
            "The log's players won {share} of {count} games ({range}).",
            len(sample),
            **_share(sample.observed),
        )
    if imitation.rate_on_log:
        yield gettext(
            "On those very deals the model wins {share} ({range}).", **_share(imitation.rate_on_log)
        )
    if imitation.agreement:
        yield _agreement_text(imitation.agreement)


def _left_out(sample: Sample) -> Iterator[str]:
    other_games, repeats, other_mode, unknown_deals = sample.left_out
    if other_games:
        yield gettext("Left out, as games of another patience: {count}.", count=number(other_games))
    if repeats:
        yield gettext("Left out, as further tries at a deal: {count}.", count=number(repeats))
    if other_mode and sample.mode == UNDO:
        yield gettext("Left out, as played without undo: {count}.", count=number(other_mode))
    elif other_mode:
        yield gettext(
            "Left out, as played with undo: {count}. If your players reach for undo when they are "
            "losing, the rest flatter them. To fit to those games, add --with-undo.",
            count=number(other_mode),
        )
    if unknown_deals:
        yield gettext(
            "Left out, for want of a deal's number or cards: {count}.", count=number(unknown_deals)
        )


def cautions(imitation: Imitation) -> Iterator[str]:
    if (sample := imitation.sample) is None:
        return
    yield from _left_out(sample)
    if sample.mode == UNDO:
        yield gettext(
            "These games were played with undo. The model never undoes: it matches their results "
            "by playing better, and their moves were not used."
        )
    elif not imitation.agreement and sample.rows["moves"].notna().any():
        yield gettext(
            "Too few games have moves to fit to them. It takes at least {least}.",
            least=number(FEWEST_GAMES),
        )
    if not sample.knows_deals:
        yield gettext(
            "The log has no deal's number or cards, so its deals are taken to be fair shuffles. "
            "If they were picked, add their cards."
        )
    if sample.is_too_small:
        yield gettext(
            "The log is too small to pin down its own win rate, which may be anywhere in {range}. "
            "The model is no surer. Add games, of many people on many deals.",
            range=_share(sample.observed)["range"],
        )


def imitation_text(imitation: Imitation) -> str:
    model = gettext("This player is a model of people, and has not been checked against real ones.")
    return "\n".join([*_findings(imitation), *cautions(imitation), model])
