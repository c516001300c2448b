"""The strongest honest player: the planner, with a value network and exact endgames."""
