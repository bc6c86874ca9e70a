# @package _global_
# How the methods bear blur, noise, compression and misplaced landmarks, one at a time and together.
scales: [4]
methods: [bicubic, ne, eigen_patches, lmcss, ssr2]
method:
  lmcss: {k: 150}
conditions:
  - {}
  - {blur: [0.5, 1]}
  - {noise: [3, 10]}
  - {jpeg: [75, 30]}
  - {landmark_error: [1, 2]}
  - {blur: 0.5, noise: 3, jpeg: 75, landmark_error: 1}

report:
  robustness:
    kind: robustness
    title: Trained on faces with the probes' flaws
    metrics: [psnr, lbp_rank1]
  trained_clean:
    kind: robustness
    title: Trained on clean faces
    metrics: [psnr, lbp_rank1]
    design: {training_degradation: {blur: 0, noise: 0, jpeg: null, landmark_error: 0}}
  faces: {kind: faces, title: Upscaled faces}
