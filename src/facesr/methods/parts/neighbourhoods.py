"""The measurements behind LM-CSS's section IV: where the true patch's neighbours are found."""

import numpy as np

from facesr.arrays import Array, Arrays
from facesr.methods.framework.task import Pairs, Task
from facesr.methods.lmcss import LMCSS
from facesr.methods.ne_hrm import NeighbourEmbeddingHRM
from facesr.methods.parts.standardised import Standardised
from facesr.methods.positions import Position
from facesr.solvers.neighbours import embedding_weights, smallest, squared_distances
from facesr.solvers.ridge import combine


def measure_neighbourhoods(
    method: NeighbourEmbeddingHRM, arrays: Arrays, probes: Pairs, task: Task
) -> Arrays:
    """Return, for each probe, the mean over its patches of each measure, with `method.k` atoms.

    `preserved_*`: the share of the true patch's neighbours that a search finds (eq. 9 and 10).
    `error_*`: the RMSE of NE-LRM and NE-HRM against the true patch (fig. 5).
    `misfit_*`: the RMSE against the first estimate, from its neighbours or its support (fig. 6).
    """
    grid = method.grid(task)
    measured = [
        _measure(
            method,
            Standardised.of(Position.at(window, grid, arrays, probes.low, task)),
            grid.cut(probes.high, window.high),
        )
        for window in grid.windows
    ]
    return {name: np.mean([each[name] for each in measured], axis=0) for name in measured[0]}


def _measure(method: NeighbourEmbeddingHRM, standard: Standardised, true_patches: Array) -> Arrays:
    truth = (true_patches - standard.mean) / standard.deviation
    estimates = standard.probes @ standard.first_map()
    true = smallest(squared_distances(truth, standard.high), method.k)
    low = smallest(squared_distances(standard.probes, standard.low), method.k)
    high = smallest(squared_distances(estimates, standard.high), method.k)
    support = smallest(LMCSS().ranking(standard), method.k)

    def preserved(found: Array) -> Array:
        both = np.sort(np.hstack([true, found]), axis=1)
        return np.sum(np.diff(both, axis=1) == 0, axis=1) / true.shape[1]

    def rebuilt(atoms: Array, signals: Array, chosen: Array) -> Array:
        weights = embedding_weights(atoms, signals, chosen, method.ridge)
        return combine(standard.high, chosen, weights)

    def rmse(patches: Array, wanted: Array) -> Array:
        return np.sqrt(np.mean(((patches - wanted) * standard.deviation) ** 2, axis=1))

    from_neighbours = rebuilt(standard.high, estimates, high)
    return {
        "preserved_low": preserved(low),
        "preserved_high": preserved(high),
        "error_low": rmse(rebuilt(standard.low, standard.probes, low), truth),
        "error_high": rmse(from_neighbours, truth),
        "misfit_neighbours": rmse(from_neighbours, estimates),
        "misfit_support": rmse(rebuilt(standard.high, estimates, support), estimates),
    }
