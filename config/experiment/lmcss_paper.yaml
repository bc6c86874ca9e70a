# The whole LM-CSS paper on its own, licensed faces; see docs/licensed-datasets.md.
defaults:
  - _lmcss
  - override /dataset: frgc

recognisers: [lbp, gabor, dfd, dlib]

_sets:
  second: {dataset: caspeal, training: frgc}
  analysis: {dataset: ar, training: frgc}
  wild: {dataset: ijba}
