# The quickstart at the LM-CSS paper's size: 1,203 training faces, 889 in the gallery, 930 probes.
defaults:
  - quickstart
  - override /dataset: lfw

method:
  kernel_cascade: {samples: 10000, network: 0.5}  # Its defaults.
