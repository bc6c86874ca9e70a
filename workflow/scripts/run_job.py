import gc

from facesr.pipeline.runner import run_job

# A short job would spend a fifth of its time looking for garbage among the modules that it imports.
gc.set_threshold(20_000)

files = {**dict(snakemake.input.items()), **dict(snakemake.output.items())}
run_job(snakemake.params.task, files, snakemake.log[0], dict(snakemake.resources.items()))
gc.freeze()  # And more as it ends.
