"""Small random changes to a list of tips, in the words that mean something in a game."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from pauchok.engine.game.cards import ALTERNATE_COLOURS
from pauchok.engine.game.variants import Game
from pauchok.engine.search.facts import WORDS
from pauchok.engine.search.tip_lists import (
    LEAST,
    MOST,
    NOT,
    Term,
    Tip,
    Tips,
    parse_term,
    why_never,
)

MOST_CONDITIONS = 3
MOST_PREFERENCES = 2
_MOST_STARTS = 30

# Those that a person can check without counting far.
_COMPARISONS = (
    *("rank == 13", "rank != 13", "rank >= 7", "rank >= 10", "rank <= 2", "rank <= 4", "rank <= 7"),
    *("cards == 1", "cards >= 2", "face_down == 0", "face_down >= 1", "target_face_down == 0"),
    *("run_made >= 3", "run_made >= 6", "runs_left <= 1", "runs_left <= 2", "breaks_left <= 1"),
    *("lowest_left <= 2", "lowest_left <= 4", "target_lowest >= 4", "target_lowest >= 7"),
)
# Where a new tip starts from. Most moves that meet none of these only shuffle cards about.
_OPENINGS = (
    *("turns_up", "empties_column", "longer_run", "not leaves_parent", "not splits_run"),
    *("opens_move", "opens_in_suit", "opens_place", "opens_any", "goes_up", "safe", "to_empty"),
    *("builds_suit", "digs_own_suit", "not covers_lower", "from_waste", "prepares_turn"),
    *("last_playable", "idle_pass", "not sideways"),
)
_OF_BUILDING_IN_SUIT = {"in_suit", "longer_run", "opens_in_suit", "builds_suit", "blocks_lower"}

Item = TypeVar("Item")


def idle_words(game: Game) -> set[str]:
    """Those that are the same for every move in this game, or only repeat another."""
    variant, rules = game.variant, game.rules
    idle = set[str]()
    idle |= set() if variant.one_by_one else {"goes_up", "safe", "builds_suit", "sideways"}
    idle |= set() if variant.face_down else {"turns_up", "face_down", "target_face_down"}
    idle |= set() if variant.stock else {"deal", "stock_left"}
    idle |= set() if game.suits > 1 else {"in_suit", "blocks_lower"}
    idle |= set() if rules.build_match != ALTERNATE_COLOURS else _OF_BUILDING_IN_SUIT
    idle |= set() if rules.kings_only else {"king_waiting"}
    idle |= set() if rules.cards_return else {"from_foundation"}
    idle |= set() if variant.has_waste else {"from_waste", "last_playable", "idle_pass"}
    idle |= set() if variant.has_waste and variant.face_down else {"prepares_turn"}
    idle |= set() if variant.has_waste and rules.passes > 1 else {"last_pass"}
    return idle | (set() if rules.draw > 1 else {"out_of_step"})


class Vocabulary(NamedTuple):
    conditions: list[Term]
    preferences: list[Term]
    openings: list[Term]

    @classmethod
    def of(cls, game: Game, own: Sequence[Term] = ()) -> "Vocabulary":
        """`own` holds terms with a user's features, which may be used as they are written."""
        idle = idle_words(game)
        words = {name: word for name, word in WORDS.items() if name not in idle}
        facts = [name for name, word in words.items() if word.is_fact]
        truths = [term for name in facts for term in (Term(name), Term(name, NOT))]
        extremes = [Term(name, end) for name in words if name not in facts for end in (MOST, LEAST)]

        def usable(texts: Sequence[str]) -> list[Term]:
            return [term for term in map(parse_term, texts) if term.word in words]

        own_conditions = [term for term in own if term.operator not in (MOST, LEAST)]
        return cls(
            [*truths, *truths, *usable(_COMPARISONS), *own_conditions],
            [*(term for term in truths + extremes if words[term.word].of_cards_moved), *own],
            usable(_OPENINGS),
        )


def _inserted(items: Sequence[Item], place: int, item: Item) -> tuple[Item, ...]:
    return (*items[:place], item, *items[place:])


def _removed(items: Sequence[Item], place: int) -> tuple[Item, ...]:
    return (*items[:place], *items[place + 1 :])


class Mutator(NamedTuple):
    vocabulary: Vocabulary
    most_tips: int
    rng: random.Random

    def _changed_terms(
        self, terms: tuple[Term, ...], pool: list[Term], most: int
    ) -> tuple[Term, ...]:
        """One fewer, one more, or one in place of another."""
        rng = self.rng
        if terms and (len(terms) >= most or rng.random() < 0.5):
            terms = _removed(terms, rng.randrange(len(terms)))
            if rng.random() < 0.25:
                return terms
        return _inserted(terms, rng.randint(0, len(terms)), rng.choice(pool))

    def _other_conditions(self, tip: Tip) -> Tip:
        terms = self._changed_terms(tip.conditions, self.vocabulary.conditions, MOST_CONDITIONS)
        return tip._replace(conditions=terms)

    def _other_preferences(self, tip: Tip) -> Tip:
        terms = self._changed_terms(tip.preferences, self.vocabulary.preferences, MOST_PREFERENCES)
        return tip._replace(preferences=terms)

    def _new_tip(self, tips: Tips) -> Tip:
        """Either afresh, or a variation on one that has proved itself."""
        rng = self.rng
        if rng.random() < 0.4:
            return self._other_conditions(rng.choice(tips))
        if rng.random() < 0.4:
            narrower = (*rng.choice(tips).conditions, *rng.sample(self.vocabulary.conditions, 2))
            return Tip(narrower[:MOST_CONDITIONS])
        conditions = rng.sample(self.vocabulary.openings, rng.choice([1, 1, 2]))
        tip = Tip(tuple(conditions), rng.choice([(), rng.choice(tips).preferences]))
        return self._other_conditions(tip) if rng.random() < 0.5 else tip

    def _change(self, tips: Tips) -> Tips:
        rng = self.rng
        place, dice = rng.randrange(len(tips)), rng.random()
        tip, others = tips[place], _removed(tips, place)
        if dice < 0.3:
            return _inserted(others, place, self._other_conditions(tip))
        if dice < 0.6:
            return _inserted(others, place, self._other_preferences(tip))
        if dice < 0.67:
            return _inserted(others, rng.randint(0, len(others)), tip)
        if dice < 0.7:
            return others or tips
        kept = others if len(tips) >= self.most_tips else tips
        return _inserted(kept, rng.randint(0, len(kept)), self._new_tip(tips))

    def mutant(self, tips: Tips) -> Tips:
        """Another list, in which every tip can apply and says nothing twice."""
        while True:
            changed = self._change(tips)
            changed = self._change(changed) if self.rng.random() < 0.25 else changed
            new = [(place, tip) for place, tip in enumerate(changed) if tip not in tips]
            if changed != tips and all(_is_plain(tip) for _, tip in new) and _all_apply(changed):
                return changed


def shortened(tips: Tips, count: int) -> list[Tips]:
    """Lists to start from, within a search's limits: some of these tips, in their order."""
    cut = [
        Tip(tip.conditions[:MOST_CONDITIONS], tip.preferences[:MOST_PREFERENCES]) for tip in tips
    ]
    usable = [tip for place, tip in enumerate(cut) if not why_never(tip, cut[:place])]
    choices = itertools.combinations(usable, min(count, len(usable)))
    return list(itertools.islice(choices, _MOST_STARTS))


def _fewer_words(tip: Tip) -> Iterator[Tip]:
    for place in range(len(tip.conditions) if len(tip.conditions) > 1 else 0):
        yield tip._replace(conditions=_removed(tip.conditions, place))
    for place in range(len(tip.preferences)):
        yield tip._replace(preferences=_removed(tip.preferences, place))


def simplifications(tips: Tips) -> list[Tips]:
    """Each list with one tip or one word fewer."""
    found = []
    for place, tip in enumerate(tips):
        others = _removed(tips, place)
        found += [others, *(_inserted(others, place, each) for each in _fewer_words(tip))]
    return [each for each in found if each and _all_apply(each)]


def _is_plain(tip: Tip) -> bool:
    words = [term.word for term in tip.conditions] + [
        term.word for term in tip.preferences if term.operator not in (MOST, LEAST)
    ]
    repeats = len(set(words)) < len(words) or len({t.word for t in tip.preferences}) < len(
        tip.preferences
    )
    return bool(tip.conditions) and not repeats and not (tip.deals and tip.preferences)


def _all_apply(tips: Tips) -> bool:
    return not any(why_never(tip, tips[:place]) for place, tip in enumerate(tips))
