"""Players that users write in Python. Each runs in a process of its own."""
