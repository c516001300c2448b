"""Deals laid out as openings, and finding the games that they are openings of."""

import functools
import itertools
from dataclasses import dataclass, field
from typing import NamedTuple

from pauchok.engine.errors import InputError
from pauchok.engine.formats.deals.written import WrittenDecks
from pauchok.engine.formats.layouts import Layout
from pauchok.engine.formats.sources import Source, on_line
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.variants import VARIANTS, Game, GameChoice, Variant, find_variant


class Claim(NamedTuple):
    """What a file says of a deal's game. Deals with the same claim are kept together."""

    name: str | None
    suits: str | None
    heights: tuple[int, ...]
    face_down: tuple[int, ...] | None

    def fits(self, variant: Variant) -> bool:
        same_face_down = self.face_down in (None, variant.face_down_counts)
        return self.heights == variant.heights and same_face_down

    def built_in(self) -> Variant | None:
        """The built-in game that it names, or else the first that opens so."""
        if self.name is None:
            return next(filter(self.fits, VARIANTS.values()), None)
        try:
            return find_variant(self.name)
        except InputError:
            return None

    def refusal(self, variant: Variant | None) -> str:
        way_out = "write a game file with its `columns` and `face_down`: --variant FILE.toml."
        if variant is None:
            return f"no built-in game has this name and opening. To play it, {way_out}"
        if self.heights != variant.heights:
            return (
                f"{variant.title} opens with columns of {list(variant.heights)} cards, not "
                f"{list(self.heights)}. For a game in progress use --board; or {way_out}"
            )
        return (
            f"its face_down is {list(self.face_down or ())}, and {variant.title}'s is "
            f"{list(variant.face_down_counts)}. To play it so, {way_out}"
        )


@functools.cache
def _in_full(claim: Claim) -> Claim:
    """Two spellings of one built-in game are one claim."""
    variant = claim.built_in()
    if variant is None or not claim.fits(variant):
        return claim
    name = claim.name and variant.name
    return claim._replace(name=name, face_down=variant.face_down_counts)


def _dealing_places(variant: Variant) -> list[int]:
    """Where each card dealt stands, among cards listed column by column and then the stock."""
    starts = list(itertools.accumulate(variant.heights, initial=0))
    places = []
    for column in variant.dealing_order:
        places.append(starts[column])
        starts[column] += 1
    return places + list(range(len(places), variant.cards))


@dataclass
class WrittenOpenings:
    source: Source
    origin: str
    _decks: dict[Claim, WrittenDecks] = field(default_factory=dict)
    _count: int = 0

    def __len__(self) -> int:
        return self._count

    def add(self, layout: Layout, line: int) -> None:
        """A deal with no id is known by its place in the file."""
        if layout.foundations:
            raise InputError("cards have left this table. For a game in progress use --board.")
        self._count += 1
        claim = _in_full(Claim(layout.variant, layout.suits, layout.heights, layout.face_down))
        if claim not in self._decks:
            self._decks[claim] = WrittenDecks()
        label = str(self._count) if layout.label is None else layout.label
        self._decks[claim].add(label, itertools.chain(*layout.columns, layout.stock), line)

    def _games(self, claim: Claim, choice: GameChoice) -> list[Game]:
        """Flags pick among a file's games, or recast a file of a single one."""
        own = claim.built_in()
        if not choice.variants and not own:
            raise InputError(claim.refusal(None))
        suits = claim.suits or str(self._decks[claim].suits_used())
        chosen = GameChoice(choice.variants or own, choice.suits or suits, choice.rules).games()
        alone = len(self._decks) == 1
        if own and claim.fits(own):
            alike = [game for game in chosen if game.variant.heights == claim.heights]
            fitting = [game for game in alike if alone or game.unchanged == own]
        else:
            fitting = [game for game in chosen if claim.fits(game.variant)]
            if not fitting and (own or alone):
                raise InputError(claim.refusal(own or chosen[0].variant))
        return [game for game in fitting if alone or str(game.suits) == suits]

    def for_games(self, choice: GameChoice, narrow: bool) -> dict[Game, OwnDeals]:
        found: dict[Game, OwnDeals] = {}
        for claim, decks in self._decks.items():
            lines = list(decks.labels.lines.values())
            try:
                games = self._games(claim, choice)
                if any(game in found for game in games):
                    raise InputError("this deal gives its game unlike those above. Fix it.")
            except InputError as error:
                raise on_line(lines[0], error) from None
            for game in games:
                found[game] = decks.for_game(game, _dealing_places(game.variant))
            for line in () if games else lines:
                self.source.skip(self.source.line(line), "another game's deal")
        absent = set(choice.named_variants()) - {game.unchanged for game in found}
        if not found or absent:
            held = "; ".join(map(_title, self._decks))
            raise InputError(
                f"its deals are for {held}. Change --variant or --suits, or leave them out."
            )
        return found


def _title(claim: Claim) -> str:
    variant = claim.built_in()
    if variant is None:
        return "another game"
    return Game.of(variant, claim.suits).title if claim.suits else variant.title
