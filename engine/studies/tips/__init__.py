"""What a list of tips wins, what each tip is worth, and the search for the best list."""
