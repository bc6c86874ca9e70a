# Our own two methods beside the papers' best. This needs the extras `deep` and `detect`.
defaults:
  - _corruptions
  - override /dataset: lfw

scales: [5, 4]
methods: [lmcss, eigen_patches, kernel_cascade, position_net]
method:
  lmcss: {k: 150}

_validation: {split: validation, scales: [4], recognisers: []}
_shape_free:
  dataset: fei_london
  frame: shape_free
  mirror: true
  degradation: {kernel: pyramid}
  recognisers: []
  methods: [ssr2, eigen_patches, kernel_cascade, position_net]
  method:
    ssr2: {safeguards: false}  # As in the tables of its paper.
    eigen_patches: {safeguards: false}
    position_net: {steps: 1500}  # So few people need no more.

report:
  quality: {kind: quality, title: Quality}
  gains: {kind: differences, title: Gains over LM-CSS}
  more_faces:
    kind: differences
    title: Gains over LM-CSS with the 1,430 faces of extra_train as well
    design:
      scales: [4]
      methods: [lmcss, eigen_patches, kernel_cascade]
      method:
        eigen_patches: {extra_train: [false, true]}
        kernel_cascade: {extra_train: [false, true]}
  uncertainty: {kind: uncertainty, title: 90% intervals}
  recognition:
    kind: recognition
    title: Recognition with and without added texture
    design:
      scales: [5]
      recognisers: [lbp, dlib]
      methods: [lmcss, kernel_cascade, position_net]
      method: {kernel_cascade: {texture: [0, 1]}, position_net: {texture: [0, 1]}}
  texture:
    kind: sweep
    title: The trade between error and recognition
    metrics: [psnr, lbp_rank1, dlib_rank1]
    design:
      scales: [5]
      recognisers: [lbp, dlib]
      methods: [kernel_cascade]
      method: {kernel_cascade: {texture: [0, 0.5, 1, 1.5, 2]}}
  robustness:
    kind: robustness
    title: Trained without knowing the probes' corruptions
    design:
      scales: [4]
      recognisers: []
      conditions: ${_corruptions}
      training_degradation: ${_uncorrupted}
      methods: [bicubic, kernel_cascade, position_net]
      method: {kernel_cascade: {robust: [false, true]}, position_net: {robust: true, steps: 2000}}
  shape_free:
    kind: differences
    title: Gains over SSR2 in its own frame
    metrics: [pooled_psnr, ssim]
    design: ["${_shape_free}", {scales: [8, 16]}]
  occlusion:
    kind: robustness
    title: Occlusion in the shape-free frame
    metrics: [pooled_psnr]
    design:
      - ${_shape_free}
      - {scales: [16], degradation: {kernel: pyramid, occlusion: [none, mouth, lower]}}
  cascade_ablation:
    kind: differences
    title: The kernel cascade, less each of its parts
    design:
      - ${_validation}
      - methods: [kernel_cascade]
        method:
          kernel_cascade:
            each:
              - {}
              - {network: 0}
              - {stages: 1}
              - {stages: 0, network: 0}
              - {mirror: false}
              - {shift: 0, warp: 0}
  net_ablation:
    kind: differences
    title: The position net on a short budget, less each of its parts
    design:
      - ${_validation}
      - methods: [position_net]
        method:
          position_net:
            steps: 600
            cascade: 0
            each: [{}, {cascade: 0.2}, {embed: false}, {blend: 0}]
  faces: {kind: faces, title: Upscaled faces}
