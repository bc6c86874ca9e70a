# The main methods on the ORL faces, which need no download.
method:
  kernel_cascade: {samples: 2000, network: 0}  # Cut down, since each fold has a fit.

report:
  quality: {kind: quality, title: Quality of the upscaled faces, published: lmcss_frgc}
  recognition: {kind: recognition, title: Closed-set identification, published: lmcss_frgc}
  differences: {kind: differences, title: Gains over the first method}
  faces: {kind: faces, title: Upscaled faces}
  cmc: {kind: cmc, title: Cumulative match curves}
