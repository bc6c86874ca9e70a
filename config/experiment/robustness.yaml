# How the methods bear corrupted faces, when they are told of the corruptions and when they are not.
defaults: [_corruptions]

scales: [4]
conditions: ${_corruptions}
methods: [bicubic, ne, eigen_patches, lmcss, ssr2]
method:
  lmcss: {k: 150}

report:
  robustness:
    kind: robustness
    title: Trained on faces with the probes' corruptions
    metrics: [psnr, lbp_rank1]
  trained_clean:
    kind: robustness
    title: Trained without knowing the probes' corruptions
    caption: One model serves every row. Only the robust one has seen corruptions, drawn at random.
    metrics: [psnr, lbp_rank1]
    design:
      training_degradation: ${_uncorrupted}
      methods: [bicubic, ne, eigen_patches, lmcss, ssr2, kernel_cascade]
      method: {kernel_cascade: {robust: true}}
  faces: {kind: faces, title: Upscaled faces}
