# Jiang's public benchmark, with his settings: the one published table that open data can confirm.
defaults:
  - override /dataset: fei

scales: [4]
degradation: {kernel: box}
conventions: jiang
recognisers: []

methods:
  - bicubic
  - eigentransformation
  - ne
  - position_patch
  - sparse_position_patch
  - lcr
  - line
  - tlcr
  - tlcr_rl
  - eigen_patches  # These five have no published figure here.
  - lmcss
  - ssr2
  - kernel_cascade
  - position_net
method:
  eigentransformation: {project: false}
  ne: {patch_size: 3, overlap: 1, k: 75, ridge: 1.0e-3}
  position_patch: {patch_size: 3, overlap: 1, ridge: 1.0e-6}
  sparse_position_patch: {patch_size: 3, overlap: 1}
  lcr: {patch_size: 3, overlap: 1}
  line: {patch_size: 3, overlap: 1, k: 100, locality: 1.0e-4}
  lmcss: {k: 150}

report:
  benchmark: {kind: replication, title: The FEI benchmark, published: fei}
  timing: {kind: timing, title: Time to upscale one face}
  faces: {kind: faces, title: Upscaled faces}
