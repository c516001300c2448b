"""How a player would say each fact and measure. `sentences.py` puts these together."""

from typing import NamedTuple

from pauchok.reports.language import deferred


class FactPhrases(NamedTuple):
    holds: str
    fails: str
    advice: str = ""  # the fact as something to do, if anyone would set out to
    notes: tuple[str, ...] = ()


class MeasurePhrases(NamedTuple):
    subject: str
    most: str
    least: str
    notes: tuple[str, ...] = ()
    is_rank: bool = False


_RUN = deferred("A run is cards of one suit that go down by one. A single card is a run too.")
_MOVED_CARD = deferred("When several cards move together, the moved card is the one that lands.")
_LONGER = deferred(
    "A run counts as longer if the part that you join is longer than any part that you leave."
)
_FREED = deferred(
    "A move frees cards if the face-up card that it uncovers can then go onto another card, along "
    "with the whole sequence that moves with it."
)
_FREED_TO_GO_UP = deferred("It also frees a face-up card that can then go to a foundation.")
_PLACE = deferred(
    "A move makes a place if the card that it uncovers can take the whole movable sequence from "
    "the end of a third column, where that does not lie on a card that takes it."
)
_PREPARES = deferred(
    "A move prepares a join if the face-up run that it uncovers can then go whole onto its own "
    "suit, or can take the whole run of that suit from the end of a third column."
)
_SAFE = deferred(
    "A card is no longer needed if it is an ace or a two, or if every card that could go on it is "
    "on a foundation."
)
_BREAK = deferred(
    "A card is out of place unless it lies on a face-up card that takes it. Face-down cards and "
    "the card at the foot of a column count too."
)
_LOWEST = deferred(
    "Only face-up cards count as low or high. In a column with none, the lowest card counts as "
    "higher than a king."
)
_AS_EMPTY = deferred("When you compare columns, a foundation counts as one with no cards.")
_SIDEWAYS = deferred(
    "A move is sideways if it takes cards to a column when they already have a place: on a face-up "
    "card that takes them, or on a foundation."
)
_FREED_FROM_WASTE = deferred("The card under the top of the waste counts as uncovered too.")
_NO_COLUMN = deferred("A card from the waste counts as taken from a column with no cards.")
_KING = deferred("A king is waiting if it lies on other cards in a column, and could move.")
_KING_IN_STOCK = deferred("So is any king that you have seen in the waste or the stock.")
_IDLE = deferred("Dealing no longer helps when there is nothing left to deal.")
_IDLE_PASS = deferred(
    "Nor does it help when you have just been through the whole stock with no move and no new card."
)
_OUT_OF_STEP = deferred(
    "The waste is out of step when its cards do not make a whole number of deals, as after you "
    "have played one. The next pass will then bring other cards to the top."
)
_LAST_PLAYABLE = deferred(
    "The waste's top card is the last playable one if you know that no card which comes to the top "
    "later in this pass has a place to go as things stand."
)
_LEADS_UP = deferred(
    "A card played to a foundation starts a chain if you can then follow it up, with spare cards, "
    "as far as a card that lies on a face-down one. Cards at the ends of columns are spare."
)
_LEADS_DOWN = deferred(
    "A card from the waste or a foundation starts a chain if you can then build down on it, with "
    "spare cards, until it takes the cards that lie on a face-down one. Here the foundations' top "
    "cards are spare, if they may come back."
)
_SPARE = deferred("Every card that you have seen in the waste or the stock is spare in any chain.")
# These are idle in games without foundations, or without a waste.
FOUNDATION_NOTES = (_FREED_TO_GO_UP, _AS_EMPTY, _LEADS_UP)
WASTE_NOTES = (_FREED_FROM_WASTE, _NO_COLUMN, _KING_IN_STOCK, _IDLE_PASS, _SPARE)

FACTS = {
    "deal": FactPhrases(
        deferred("you deal"), deferred("you do not deal"), deferred("deal from the stock")
    ),
    "stock_left": FactPhrases(deferred("the stock is not out"), deferred("the stock is out")),
    "has_empty_column": FactPhrases(deferred("a column is empty"), deferred("no column is empty")),
    "king_waiting": FactPhrases(
        deferred("a king is waiting"), deferred("no king is waiting"), notes=(_KING, _KING_IN_STOCK)
    ),
    "last_pass": FactPhrases(
        deferred("this is the last pass through the stock"),
        deferred("another pass through the stock is allowed"),
    ),
    "idle_pass": FactPhrases(
        deferred("dealing no longer helps"),
        deferred("dealing may still help"),
        notes=(_IDLE, _IDLE_PASS),
    ),
    "out_of_step": FactPhrases(
        deferred("the waste is out of step"),
        deferred("the waste is in step"),
        notes=(_OUT_OF_STEP,),
    ),
    "from_waste": FactPhrases(
        deferred("the card comes from the waste"),
        deferred("the card does not come from the waste"),
        deferred("play the top card of the waste"),
    ),
    "from_foundation": FactPhrases(
        deferred("the card comes back from a foundation"),
        deferred("no card comes back from a foundation"),
        deferred("take a card back from a foundation"),
    ),
    "last_playable": FactPhrases(
        deferred("the card is the last playable one of this pass"),
        deferred("the card is not the last playable one of this pass"),
        deferred("play the top card of the waste if it is the last playable one of this pass"),
        (_LAST_PLAYABLE,),
    ),
    "prepares_turn": FactPhrases(
        deferred("the move starts a chain that turns up a face-down card"),
        deferred("the move starts no chain that turns up a face-down card"),
        deferred("start a chain of moves that turns up a face-down card"),
        (_LEADS_DOWN, _LEADS_UP, _SPARE),
    ),
    "goes_up": FactPhrases(
        deferred("a card goes to a foundation"),
        deferred("no card goes to a foundation"),
        deferred("play a card to a foundation"),
    ),
    "to_empty": FactPhrases(
        deferred("the cards go to an empty column"),
        deferred("no empty column is filled"),
        deferred("move cards to an empty column"),
    ),
    "turns_up": FactPhrases(
        deferred("a face-down card turns up"),
        deferred("no face-down card turns up"),
        deferred("turn up a face-down card"),
    ),
    "empties_column": FactPhrases(
        deferred("the move empties a column"),
        deferred("the move does not empty a column"),
        deferred("empty a column"),
    ),
    "in_suit": FactPhrases(
        deferred("the cards land on their own suit"),
        deferred("the cards do not land on their own suit"),
        deferred("build on the same suit"),
    ),
    "leaves_parent": FactPhrases(
        deferred("the cards could be moved straight back onto the card that they leave"),
        deferred("the cards do not already lie on a face-up card that takes them"),
    ),
    "sideways": FactPhrases(
        deferred("the move is sideways"), deferred("the move is not sideways"), notes=(_SIDEWAYS,)
    ),
    "splits_run": FactPhrases(
        deferred("a run is split"), deferred("no run is split"), notes=(_RUN,)
    ),
    "longer_run": FactPhrases(
        deferred("the move makes a longer run"),
        deferred("the move makes no longer run"),
        deferred("join cards of one suit into a longer run"),
        (_RUN, _LONGER),
    ),
    "opens_move": FactPhrases(
        deferred("the move frees cards"),
        deferred("the move frees no cards"),
        deferred("free cards that can then move on"),
        (_FREED, _FREED_TO_GO_UP, _FREED_FROM_WASTE),
    ),
    "opens_in_suit": FactPhrases(
        deferred("the move prepares a join in suit"),
        deferred("the move prepares no join in suit"),
        deferred("prepare a join in suit"),
        (_RUN, _PREPARES, _FREED_FROM_WASTE),
    ),
    "opens_place": FactPhrases(
        deferred("the move makes a place for other cards"),
        deferred("the move makes no place for other cards"),
        deferred("make a place for cards from another column"),
        (_PLACE,),
    ),
    "opens_any": FactPhrases(
        deferred("the move frees cards or makes a place"),
        deferred("the move neither frees cards nor makes a place"),
        deferred("free cards, or make a place for others"),
        (_FREED, _FREED_TO_GO_UP, _FREED_FROM_WASTE, _PLACE),
    ),
    "safe": FactPhrases(
        deferred("a card that is no longer needed goes to a foundation"),
        deferred("the move is not that of a card no longer needed to a foundation"),
        deferred("play a card that is no longer needed to a foundation"),
        (_SAFE,),
    ),
    "covers_lower": FactPhrases(
        deferred("the cards go to a column with a lower face-up card in it"),
        deferred("no lower face-up card lies in the column that you move to"),
        notes=(_MOVED_CARD,),
    ),
    "blocks_lower": FactPhrases(
        deferred("the cards land on another suit, in a column with a lower face-up card"),
        deferred("you do not build on another suit above a lower face-up card"),
        notes=(_MOVED_CARD,),
    ),
    "digs_own_suit": FactPhrases(
        deferred("a lower face-up card of the same suit lies somewhere under the moved card"),
        deferred("no lower face-up card of the same suit lies under the moved card"),
        deferred("move a card that lies somewhere above a lower face-up card of its own suit"),
        (_MOVED_CARD,),
    ),
    "builds_suit": FactPhrases(
        deferred("the move makes a longer run or goes to a foundation"),
        deferred("the move neither makes a longer run nor goes to a foundation"),
        deferred("make a longer run of one suit, or play a card to a foundation"),
        (_RUN, _LONGER),
    ),
}

MEASURES = {
    "rank": MeasurePhrases(
        deferred("the moved card"),
        deferred("move the highest card"),
        deferred("move the lowest card"),
        (_MOVED_CARD,),
        is_rank=True,
    ),
    "cards": MeasurePhrases(
        deferred("the number of cards moved"),
        deferred("move the most cards"),
        deferred("move the fewest cards"),
    ),
    "face_down": MeasurePhrases(
        deferred("the number of face-down cards in the column that you take from"),
        deferred("take from the column with the most face-down cards"),
        deferred("take from the column with the fewest face-down cards"),
        (_NO_COLUMN,),
    ),
    "height": MeasurePhrases(
        deferred("the number of cards in the column that you take from"),
        deferred("take from the longest column"),
        deferred("take from the shortest column"),
        (_NO_COLUMN,),
    ),
    "target_face_down": MeasurePhrases(
        deferred("the number of face-down cards in the column that you move to"),
        deferred("move to the column with the most face-down cards"),
        deferred("move to the column with the fewest face-down cards"),
    ),
    "target_height": MeasurePhrases(
        deferred("the number of cards in the column that you move to"),
        deferred("move to the longest column"),
        deferred("move to the shortest column"),
        (_AS_EMPTY,),
    ),
    "run_made": MeasurePhrases(
        deferred("the length of the moved card's run after the move"),
        deferred("make the longest run"),
        deferred("make the shortest run"),
        (_RUN, _MOVED_CARD, _AS_EMPTY),
    ),
    "runs_left": MeasurePhrases(
        deferred("the number of face-up runs left in the column that you take from"),
        deferred("take from the column where the most face-up runs are left"),
        deferred("take from the column where the fewest face-up runs are left"),
        (_RUN, _NO_COLUMN),
    ),
    "breaks_left": MeasurePhrases(
        deferred("the number of cards left out of place in the column that you take from"),
        deferred("take from the column where the most cards are left out of place"),
        deferred("take from the column where the fewest cards are left out of place"),
        (_BREAK, _NO_COLUMN),
    ),
    "lowest_left": MeasurePhrases(
        deferred("the lowest card left in the column that you take from"),
        deferred("take from the column whose lowest remaining card is highest"),
        deferred("dig towards the lowest card"),
        (_LOWEST, _NO_COLUMN),
        is_rank=True,
    ),
    "target_lowest": MeasurePhrases(
        deferred("the lowest card in the column that you move to"),
        deferred("move to the column whose lowest card is highest"),
        deferred("move to the column that holds the lowest card"),
        (_LOWEST, _AS_EMPTY),
        is_rank=True,
    ),
}
