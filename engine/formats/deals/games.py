"""A file's deals, sorted by what it says of their games, and the games that they are played as."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pauchok.engine.errors import InputError, quote
from pauchok.engine.formats.deals.written import WrittenDecks, WrittenNumbers
from pauchok.engine.formats.game_columns import NamedGame
from pauchok.engine.formats.layouts import Layout
from pauchok.engine.formats.sources import Source, counted, reading_line
from pauchok.engine.game.catalogue import built_in, is_called
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.game.variants import STANDARD, VARIANTS, Game, GameChoice, Variant

UNNAMED = NamedGame()
_MOST_NAMED = 10  # games in one message


class DealsGame(NamedTuple):
    """What a file says of a deal's game: by name, and by the shape of its opening."""

    name: str | None
    suits: int | None
    rules: str | None
    heights: tuple[int, ...] = ()  # none for a number, or a deck in dealing order
    face_down: tuple[int, ...] | None = None

    @property
    def title(self) -> str:
        variant = self.variant()
        name = variant.title if variant else self.name and quote(self.name)
        suits = counted(self.suits, "suit") if self.suits else None
        rules = None if self.rules == STANDARD else self.rules
        return ", ".join(filter(None, (name, suits, rules))) or "another game"

    def fits(self, variant: Variant) -> bool:
        same_face_down = self.face_down in (None, variant.face_down_counts)
        return self.heights in ((), variant.heights) and same_face_down

    def variant(self, own: Iterable[Variant] = ()) -> Variant | None:
        """The game that it names, or else the first built-in one that opens so."""
        if self.name is None:
            return next(filter(self.fits, VARIANTS.values()), None) if self.heights else None
        named = (each for each in own if is_called(each, self.name) or each.title == self.name)
        return next(named, None) or built_in(self.name)

    def has_the_rules_of(self, game: Game) -> bool:
        return GameChoice(rules=self.rules or STANDARD).allows(game)

    def refusal(self, variant: Variant | None) -> str:
        way_out = "write a game file with its `columns` and `face_down`: --variant FILE.toml."
        if variant is None and self.name:
            return (
                f"no built-in game is called {quote(self.name)}. Say which game to play with "
                "--variant NAME, or give its game file: --variant FILE.toml."
            )
        if variant is None:
            return f"no built-in game has this opening. To play it, {way_out}"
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
def _in_full(said: DealsGame) -> DealsGame:
    """An opening that leaves out `face_down` is of the same game as one that gives it."""
    variant = said.variant()
    if variant and said.fits(variant):
        return said._replace(face_down=variant.face_down_counts)
    return said


def _dealing_places(variant: Variant) -> list[int]:
    """Where each card dealt stands, among cards listed column by column and then the stock."""
    starts = list(itertools.accumulate(variant.heights, initial=0))
    places = []
    for column in variant.dealing_order:
        places.append(starts[column])
        starts[column] += 1
    return places + list(range(len(places), variant.cards))


class WrittenDeals:
    def __init__(self, source: Source, origin: str) -> None:
        self.source = source
        self.origin = origin
        self._numbers: dict[DealsGame, WrittenNumbers] = defaultdict(WrittenNumbers)
        self._decks: dict[DealsGame, WrittenDecks] = defaultdict(WrittenDecks)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @functools.cached_property
    def _groups(self) -> dict[DealsGame, WrittenNumbers | WrittenDecks]:
        """Asked for only once the whole file is read."""
        return {**self._numbers, **self._decks}

    @property
    def leaves_suits_open(self) -> bool:
        return not self._decks and not any(said.suits for said in self._numbers)

    def add_number(self, number: int, line: int, game: NamedGame = UNNAMED) -> None:
        self._numbers[DealsGame(*game)].add(number, line)
        self._count += 1

    def _add_cards(
        self, said: DealsGame, label: str | None, cards: Iterable[str], line: int
    ) -> None:
        """A deal with no id is known by its place in the file."""
        self._count += 1
        self._decks[said].add(str(self._count) if label is None else label, cards, line)

    def add_deck(
        self, label: str | None, cards: Iterable[str], line: int, game: NamedGame = UNNAMED
    ) -> None:
        self._add_cards(DealsGame(*game), label, cards, line)

    def add_opening(self, layout: Layout, line: int) -> None:
        if layout.foundations:
            raise InputError("cards have left this table. For a game in progress use --board.")
        if layout.waste or layout.pass_number > 1:
            raise InputError(
                "cards have been turned from this stock. Put the waste back at the stock's start, "
                "or for a game in progress use --board."
            )
        said = _in_full(DealsGame(*layout.game, layout.heights, layout.face_down))
        self._add_cards(said, layout.label, itertools.chain(*layout.columns, layout.stock), line)

    @functools.cached_property
    def _varying(self) -> set[str]:
        """The fields of `DealsGame` in which the file's deals differ."""
        columns = zip(DealsGame._fields, zip(*self._groups, strict=True), strict=True)
        return {name for name, values in columns if len(set(values)) > 1}

    def _games(self, said: DealsGame, flags: GameChoice, narrow: bool) -> list[Game]:
        """A flag picks among a file's variants, suit counts or rules, or replaces its only one."""
        own = said.variant(flags.named_variants())
        mixed = bool(self._varying & {"name", "heights", "face_down"})
        if not own and not flags.variants and (said.name or said.heights):
            raise InputError(said.refusal(None))
        no_variant = mixed and not said.name and not said.heights
        if no_variant or ("suits" in self._varying and not said.suits and not said.heights):
            raise InputError("other deals name their variant or suits, and this does not. Add it.")
        choice = GameChoice(
            flags.variants or own, flags.suits or said.suits, flags.rules or said.rules
        )
        chosen = self._groups[said].games(choice, narrow or bool(said.heights))
        if said.heights and not (own and said.fits(own)):
            games = [game for game in chosen if said.fits(game.variant)]
            if not games and (own or not mixed):
                raise InputError(said.refusal(own or chosen[0].variant))
        else:
            games = [game for game in chosen if said.heights in ((), game.variant.heights)]
            games = [game for game in games if not mixed or game.unchanged == own]
        if said.suits and "suits" in self._varying:
            games = [game for game in games if game.suits == said.suits]
        return list(filter(said.has_the_rules_of, games)) if "rules" in self._varying else games

    def _note_changed_game(self, said: DealsGame, game: Game) -> None:
        same_variant = not said.name or said.variant([game.unchanged]) == game.unchanged
        same_rules = not said.rules or said.has_the_rules_of(game)
        if not same_variant or not same_rules or said.suits not in (None, game.suits):
            self.source.warn(
                f"its deals are for {said.title}, and are taken as {game.title}, as asked."
            )

    def _deals(self, said: DealsGame, game: Game) -> OwnDeals:
        if said.heights:
            return self._decks[said].for_game(game, _dealing_places(game.variant))
        return self._groups[said].for_game(game)

    def for_games(self, flags: GameChoice, narrow: bool) -> dict[Game, OwnDeals]:
        found: dict[Game, OwnDeals] = {}
        for said, deals in self._groups.items():
            lines = list(deals.lines.values())
            with reading_line(lines[0]):
                games = self._games(said, flags, narrow)
                if any(game in found for game in games):
                    raise InputError("this deal gives its game unlike those above. Fix it.")
            for game in games:
                found[game] = self._deals(said, game)
                self._note_changed_game(said, game)
            for line in () if games else lines:
                self.source.skip(self.source.line(line), "another game's deal")
        absent = set(flags.named_variants()) - {game.unchanged for game in found}
        if not found or absent:
            held = "; ".join(said.title for said in itertools.islice(self._groups, _MOST_NAMED))
            raise InputError(
                f"its deals are for {held}. Change --variant, --suits or --rule, or leave them out."
            )
        return found
