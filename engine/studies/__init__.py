"""One folder for each question. A study asks the runner for rows, and returns a typed result."""
