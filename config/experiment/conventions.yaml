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
method:  # The released code has no safeguards, so they are left out of both tables.
  eigentransformation: &plain {safeguards: false}
  ne: *plain
  position_patch: *plain
  sparse_position_patch: *plain
  eigen_patches: *plain
  line: *plain
  lmcss: *plain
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
