"""What every method stands on: its contract, its task, and the fitted model around it."""
