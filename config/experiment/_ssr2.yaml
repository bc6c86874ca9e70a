# Table 1 and figures 4 to 14 of the SSR2 paper. An experiment that builds on this gives the
# dataset and, under `_sets`, the faces for verification and the sizes of the training set.
frame: shape_free
scales: [4, 8, 16]
degradation: {kernel: pyramid}
recognisers: []

methods:
  - bicubic
  - bspline
  - lanczos
  - yang
  - kim_kwon
  - srcnn
  - selfex
  - srgan
  - ne  # These three are from the LM-CSS paper.
  - eigen_patches
  - lmcss
  - ssr2
  - kernel_cascade  # Ours.
method:
  ne: {safeguards: false}
  eigen_patches: {safeguards: false}
  lmcss: {k: 150, safeguards: false}
  ssr2: {prior: [l1, l2, spectral], safeguards: false}  # The paper is about the plain method.
  # Only the claims run these: the rivals as section 4.4 and its footnotes describe them.
  scsr_staged:
    largest_stage: 2
    patch_size: 2.5  # 5 large pixels.
    stride: 1  # 2 large pixels. The paper's 1 takes four times as long, for 0.1 to 0.2 dB.
    atoms: 1024
    sparsity: 0.1
    training_sparsity: 0.1
    back_projections: 0
  kim_kwon_staged: {largest_stage: 4, assumes_bicubic: true, spacing: 0.25}
  selfex_staged: {largest_stage: 8, assumes_bicubic: true, strength: 1}
  srcnn_staged: {largest_stage: 4, largest_scale: 4, crop: 8}
  srgan_staged: {largest_stage: 4}

_plain: {method: ssr2, prior: l1, safeguards: false}
_with_safeguarded:  # The three plain priors, and SSR2 as facesr runs it by default.
  ssr2: {prior: l1, each: [{}, {prior: l2}, {prior: spectral}, {safeguards: true}]}
_in_stages: {methods: [scsr_staged, kim_kwon_staged, selfex_staged, srcnn_staged, srgan_staged]}
_l1: {ssr2: {prior: l1}}
_rivals: {methods: [bspline, eigen_patches, ssr2], method: {ssr2: {prior: [l1, spectral]}}}
_noise:  # The paper's variances, 0.0001, 0.001 and 0.01 of the full range squared.
  scales: [8]
  degradation: {noise: [0, 2.55, 8.06, 25.5]}
_misplaced:
  degradation: {landmark_error: [0, 0.5, 1, 2, 4]}
  training_degradation: {landmark_error: 0}
_occluded:
  scales: [16]
  degradation: {occlusion: [none, mouth, eyes, side, lower]}
_verified:
  methods: [bspline, ssr2]
  method: ${_l1}
  recognisers: [cosine]

report:
  table_1:
    kind: quality
    title: "Table 1: quality inside the face"
    metrics: [pooled_psnr, ssim]
    published: ssr2
    design: {method: "${_with_safeguarded}"}
  real_case:
    kind: quality
    title: The real case, in which the photograph is shrunk and then registered
    caption: Landmarks are estimated from the small picture, given the eyes and mouth to one pixel.
    metrics: [pooled_psnr, ssim]
    design:
      landmarks: small
      methods: [bicubic, bspline, ne, eigen_patches, lmcss, ssr2]
      method: ${_with_safeguarded}

  figure_4:
    kind: frames
    title: "Figure 4: the shape-free frame"
    design: {methods: [bicubic], scales: [4]}
  figure_5:
    kind: pyramid
    title: "Figure 5: the Gaussian pyramid"
    design: {methods: [bicubic], scales: [4]}
  figure_6: {kind: sinusoids, title: "Figure 6: a sparse signal"}
  figure_7: {kind: recovered_sinusoids, title: "Figure 7: recovery from 5% of the samples"}
  figure_8:
    kind: sweep
    title: "Figure 8: error against the number of training faces"
    metrics: [mse]
    design: {methods: [ssr2], method: {ssr2: {train_faces: "${_sets.sizes}"}}}
  unpenalised:
    kind: sweep
    title: "Figure 8 with the best penalty and with none"
    caption: With no penalty, l1 is basis pursuit, and l2 is least squares or minimum norm. None is the best on validation faces.
    metrics: [pooled_psnr]
    design:
      methods: [ssr2]
      method: {ssr2: {prior: [l1, l2], penalty: [null, 0], train_faces: "${_sets.sizes}"}}
  figure_9:
    kind: sparsity
    title: "Figure 9: the codes' coefficients"
    design: {methods: [ssr2], method: {ssr2: {prior: [l1, l2]}}, scales: [2, 4, 8, 16, 32]}
  figure_10:
    kind: faces
    title: "Figure 10: upscaled faces"
    design:
      methods: [ssr2, bspline, yang, srcnn, selfex, srgan, lmcss]
      method: ${_l1}
  figure_11:
    kind: faces
    title: "Figure 11: image noise"
    design: ["${_rivals}", "${_noise}"]
  noise:
    kind: robustness
    title: Image noise, in grey levels, with each method fitted for each level
    metrics: [pooled_psnr]
    design: ["${_rivals}", "${_noise}"]
  figure_12:
    kind: sweep
    title: "Figure 12: landmark noise, in pixels of the large face"
    metrics: [pooled_psnr]
    design: ["${_rivals}", "${_misplaced}"]
  figure_13:
    kind: roc
    title: "Figure 13: verification"
    design: ["${_sets.verification}", "${_verified}"]
  verification:
    kind: recognition
    title: Identification and verification of the same probes
    design: ["${_sets.verification}", "${_verified}"]
  figure_14:
    kind: faces
    title: "Figure 14: occlusion"
    design: ["${_rivals}", "${_occluded}"]
  occlusion:
    kind: robustness
    title: Occlusion, scored over the whole face
    caption: For the methods other than SSR2, the masked pixels are filled in smoothly first.
    metrics: [pooled_psnr]
    design: ["${_rivals}", "${_occluded}"]

  claims:
    kind: claims
    title: The claims of the SSR2 paper
    claims:
      - text: SSR2 gains 7 dB or more over interpolation
        items: [table_1, real_case]
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: bspline}
        by: 7
      - text: SSR2 beats interpolation
        items: [table_1, real_case]
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: bspline}
      - text: SSR2 beats Yang's face method
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: yang}
        as_published: {only_rival: true, design: {method: {yang: {back_projections: 0}}}}
      - text: SSR2 beats Yang's patch coding alone
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: yang}
        as_published: {only_rival: true, design: "${_in_stages}", rival: {method: scsr_staged}}
      - text: SSR2 beats Kim and Kwon
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: kim_kwon}
        as_published: {only_rival: true, design: "${_in_stages}", rival: {method: kim_kwon_staged}}
      - text: SSR2 beats SelfEx
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: selfex}
        as_published: {only_rival: true, design: "${_in_stages}", rival: {method: selfex_staged}}
      - text: SSR2 beats SRCNN
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: srcnn}
        as_published: {only_rival: true, design: "${_in_stages}", rival: {method: srcnn_staged}}
      - text: SSR2 beats SRGAN
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: srgan}
        scales: [4, 8]  # The paper ran these in one stage, as we do.
      - text: SSR2 beats SRGAN
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: srgan}
        scales: [16]
        as_published: {only_rival: true, design: "${_in_stages}", rival: {method: srgan_staged}}
      - text: L1 beats L2
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: ssr2, prior: l2}
        as_published: {only_rival: true, design: {method: {ssr2: {penalty: 0}}}}
      - text: L1 beats L2 weighted by the singular values
        items: table_1
        metric: pooled_psnr
        better: ${_plain}
        worse: {method: ssr2, prior: spectral}
      - text: Under noise of variance 0.001, SSR2 beats interpolation
        items: noise
        metric: pooled_psnr
        better: {method: ssr2, prior: l1, noise: 8.06}
        worse: {method: bspline, noise: 8.06}
      - text: Landmark noise of one pixel costs less than 0.5 dB
        items: figure_12
        metric: pooled_psnr
        better: {method: ssr2, prior: l1, landmark_error: 1}
        worse: {method: ssr2, prior: l1, landmark_error: 0}
        by: -0.5
      - text: At 4x, SSR2's faces verify as well as the originals, within 0.005
        items: verification
        metric: cosine_auc
        better: {method: ssr2}
        worse: {method: original}
        by: -0.005
        scales: [4]
      - text: SSR2's faces verify better than interpolated ones
        items: verification
        metric: cosine_auc
        better: {method: ssr2}
        worse: {method: bspline}
      - text: SSR2 recovers a hidden mouth better than a smooth fill does
        items: occlusion
        metric: pooled_psnr
        better: {method: ssr2, prior: l1, occlusion: mouth}
        worse: {method: bspline, occlusion: mouth}
