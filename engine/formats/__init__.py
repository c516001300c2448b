"""Boards, moves and deal files: ours and other programs'."""
