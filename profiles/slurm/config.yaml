# facesr run --workflow-profile slurm. docs/clusters.md explains it.
executor: slurm
jobs: 200
retries: 2  # Each attempt has twice the memory and time of the last.
latency-wait: 60  # For a network's file system to show another node's files.
slurm-init-seconds-before-status-checks: 10  # Most jobs take seconds.

# Scoring takes a second, less than it takes to start a job, so one job does many in turn.
groups: [score=scoring, recognise=scoring]
group-components: [scoring=16]
cores: 1  # For each job.

# As in profiles/default, which this takes the place of.
logger: facesr
scheduler: greedy
rerun-triggers: [mtime, input, params]
rerun-incomplete: true
nolock: true
