cores: all
logger: facesr  # One progress bar. --logger-facesr-full gives Snakemake's own output.
scheduler: greedy  # The default solves an integer program for each round of these short jobs.
# Code is part of each job's name, so reinstalling the same code reruns nothing.
rerun-triggers: [mtime, input, params]
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The workflow takes one that does not.
nolock: true
