# @package _global_
# How the methods bear flawed faces, when they are told of the flaws and when they are not.
defaults: [_flaws]

scales: [4]
conditions: ${_flaws}
methods: [bicubic, ne, eigen_patches, lmcss, ssr2]
method:
  lmcss: {k: 150}

report:
  robustness:
    kind: robustness
    title: Trained on faces with the probes' flaws
    metrics: [psnr, lbp_rank1]
  trained_clean:
    kind: robustness
    title: Trained without knowing the probes' flaws
    caption: One model serves every row. Only the robust one has seen flaws, drawn at random.
    metrics: [psnr, lbp_rank1]
    design:
      training_degradation: ${_flawless}
      methods: [bicubic, ne, eigen_patches, lmcss, ssr2, kernel_cascade]
      method: {kernel_cascade: {robust: true}}
  faces: {kind: faces, title: Upscaled faces}
