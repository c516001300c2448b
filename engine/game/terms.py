"""The words that results are labelled with."""

HONEST, UNDO = "honest", "undo"
PERSON = "person"  # the kind of a player whose games come from a log
WINNABLE, UNWINNABLE, UNKNOWN = VERDICTS = ("winnable", "unwinnable", "unknown")
LEVELS = ("easy", "medium", "hard", "brutal")
