# The deep rows of the LM-CSS paper's Table I, on LFW. This needs the `detect` extra.
defaults:
  - override /dataset: lfw

methods:
  - bicubic
  - eigentransformation
  - ne
  - scsr
  - position_patch
  - sparse_position_patch
  - eigen_patches
  - line
  - lmcss
method:
  line: {k: 150}
recognisers: [dlib]

report:
  table_1:
    kind: recognition
    title: "Table I: rank-1 recognition and AUC with a deep descriptor"
    published: lmcss_frgc
