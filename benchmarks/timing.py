"""What the benchmarks share: a clock, Markdown tables, and SPAMS at its best."""

import time

import numpy as np
import spams


def timed(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return result, time.process_time() - start


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*titles):
    print()
    row(*titles)
    row(*["---:"] * len(titles))


def spams_lasso(atoms, signals, correlations, penalty, dtype, most):
    """Return SPAMS's codes and its time, given the Gram matrix and its own layout for free."""
    x, gram, q = (np.asfortranarray(a.T, dtype) for a in (signals, atoms @ atoms.T, correlations))
    # It is faster the less room it sets aside for a support, which `most` bounds.
    codes, seconds = timed(spams.lasso, x, Q=gram, q=q, lambda1=penalty, L=most, numThreads=1)
    return codes.T.toarray(), seconds
