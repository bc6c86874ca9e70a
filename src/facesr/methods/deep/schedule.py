"""The learning rate over a training run."""

WARM_UP = 0.05  # Of the steps.


def rate_at(step: int, steps: int) -> float:
    """Return the share of the highest rate. It rises from zero, and then falls to zero."""
    done = (step + 0.5) / steps
    return min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
