"""`casual`, a model of a person: how it chooses a move, and what its skill decides."""
