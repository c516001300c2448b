"""Suits the built-in players to a game that no shipped weights were made for."""
