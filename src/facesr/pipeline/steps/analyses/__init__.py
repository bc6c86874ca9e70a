"""Steps that measure something more about one run. Each is a module here and a rule, and no more.

The planner reads the parameters of a module's `run`, and gives it those that it names of these:

    faces, low, truth           the run's upscaled faces, its small probes, and their originals
    models                      its fitted method; runs that have none are passed over
    validation, validation_low  large and small faces of other people
    settings                    the method's settings

Its other parameters are the outputs of its rule. A module may also set:

    SCORES  a `MetricInfo` for each column that it writes, beside `image` and `subject`, to a CSV
            file. A table, figure or claim that names one of them as a metric has the step run.
    METHOD  the one method that it suits.

Every plan imports these modules, so they import slow libraries inside their functions.
"""
