# What the quirks of the LM-CSS authors' code cost, on the ORL faces.
methods:
  - bicubic
  - eigentransformation
  - ne
  - position_patch
  - sparse_position_patch
  - eigen_patches
  - line
  - lmcss
recognisers: []

report:
  corrected:
    kind: quality
    title: Quality with the default conventions
    metrics: [psnr]
  released:
    kind: quality
    title: Quality with the released code's conventions
    metrics: [psnr]
    design: {conventions: released}
