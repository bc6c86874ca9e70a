"""From an experiment's settings to jobs. `planner` is the way in."""
