"""Which move is best in a game in progress?"""
