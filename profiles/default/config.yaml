cores: all
scheduler: greedy  # The default solves an integer program for each round of these short jobs.
# Code and data are part of each result's path, so reinstalling the same code reruns nothing.
rerun-triggers: [mtime, input]
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The workflow takes one that does not.
nolock: true
