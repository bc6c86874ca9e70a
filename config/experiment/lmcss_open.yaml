# The whole LM-CSS paper on faces that anyone can get.
defaults:
  - _lmcss
  - override /dataset: lfw

_sets:
  second: {dataset: orl, training: "${dataset.name}"}  # Like CAS-PEAL: other people and camera.
  analysis: {split: validation}
  wild: {}
