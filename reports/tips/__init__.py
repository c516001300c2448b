"""A list of tips in words, and as a sheet to print."""
