"""The calls that `pauchok` offers."""
