"""Plans, tasks, chunks, executors and the runner."""
