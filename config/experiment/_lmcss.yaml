# Every table and data figure of the LM-CSS paper. An experiment that builds on this gives the main
# dataset and, under `_sets`, the faces of the second set of tables, the analysis and the wild.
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
  - lcr  # These three are not in the paper.
  - ssr2
  - kernel_cascade
method:
  line: {k: 150}
recognisers: [lbp, gabor, dfd]

_replies:  # The reply to the reviewers varies k.
  methods: [eigen_patches, line, lmcss]
  method: {line: {k: [50, 150]}, lmcss: {k: [50, 150, all]}}
  recognisers: [lbp]
_neighbourhoods:
  methods: [ne_hrm]
  method: {ne_hrm: {k: [10, 25, 50, 100, 200]}}
_wild:
  split: wild
  scales: [5]
  methods: [bicubic, ncsr, eigen_patches, line, lmcss]
  method: {lmcss: {k: 150}}

report:
  table_1:
    kind: recognition
    title: "Table I: rank-1 recognition and AUC"
    published: lmcss_frgc
  table_2:
    kind: recognition
    title: "Table II: rank-1 recognition and AUC on the second set"
    published: lmcss_caspeal
    design: ${_sets.second}
  table_3:
    kind: quality
    title: "Table III: quality"
    published: lmcss_frgc
  table_4:
    kind: quality
    title: "Table IV: quality on the second set"
    published: lmcss_caspeal
    design: ${_sets.second}
  table_5:
    kind: timing
    title: "Table V: time to upscale one face"
    published: lmcss_seconds
  table_6:
    kind: quality
    title: "Table VI: quality against k"
    published: lmcss_frgc
    design: ${_replies}
  table_7:
    kind: quality
    title: "Table VII: quality against k on the second set"
    published: lmcss_caspeal
    design: ["${_sets.second}", "${_replies}"]
  table_8:
    kind: recognition
    title: "Table VIII: recognition against k"
    published: lmcss_frgc
    design: ${_replies}
  table_9:
    kind: recognition
    title: "Table IX: recognition against k on the second set"
    published: lmcss_caspeal
    design: ["${_sets.second}", "${_replies}"]

  figure_1:
    kind: sweep
    title: "Figure 1: Neighbour Embedding against k"
    metrics: [psnr, texture_consistency]
    design:
      - ${_sets.analysis}
      - {methods: [ne], method: {ne: {k: [10, 25, 50, 100, 200, 400, all]}}, recognisers: []}
  figure_2:
    kind: spectra
    title: "Figure 2: LBP spectra at dx = 10"
    design:
      - ${_sets.analysis}
      - {methods: [ne], method: {ne: {k: [200, all]}}, scales: [4]}
  figure_4:
    kind: neighbourhoods
    title: "Figure 4: neighbour preservation"
    metrics: [preserved_high, preserved_low]
    design: ["${_sets.analysis}", "${_neighbourhoods}"]
  figure_5:
    kind: neighbourhoods
    title: "Figure 5: error against the true patch"
    metrics: [error_high, error_low]
    design: ["${_sets.analysis}", "${_neighbourhoods}"]
  figure_6:
    kind: neighbourhoods
    title: "Figure 6: error against the first estimate"
    metrics: [misfit_support, misfit_neighbours]
    design: ["${_sets.analysis}", "${_neighbourhoods}"]
  figure_9:
    kind: sweep
    title: "Figure 9: LM-CSS against k"
    metrics: [psnr, lbp_rank1]
    design: {methods: [lmcss], method: {lmcss: {k: [35, 50, 100, 150, 300, all]}}, recognisers: [lbp]}
  figure_10:
    kind: cmc
    title: "Figure 10: cumulative match curves"
  figure_11:
    kind: faces
    title: "Figure 11: faces in the wild, with the dictionary aligned to each"
    design:
      - ${_sets.wild}
      - ${_wild}
      - {methods: [bicubic, ncsr, srcnn, eigen_patches, line, lmcss]}
  figure_12:
    kind: faces
    title: "Figure 12: faces that were small to begin with"
    design: ["${_sets.wild}", "${_wild}", {split: small, scales: [4], methods: [bicubic, lmcss]}]
  figure_13:
    kind: faces
    title: "Figure 13: faces in the wild, without dictionary alignment"
    design: ["${_sets.wild}", "${_wild}", {dictionary: [unaligned]}]
  wild:
    kind: quality
    title: Faces in the wild, with and without dictionary alignment
    design: ["${_sets.wild}", "${_wild}", {dictionary: [aligned, unaligned]}]

  claims:
    kind: claims
    title: The claims of the LM-CSS paper
    as_published:  # The authors' code printed the paper's figures, for LM-CSS and its rivals.
      design: {conventions: released}
    claims:
      - text: LM-CSS beats LINE by about 1 dB
        items: [table_3, table_4]
        metric: psnr
        better: {method: lmcss, k: 150}
        worse: {method: line, k: 150}
        by: 0.5
      - text: LM-CSS beats LINE even with k = 50
        items: [table_3, table_4]
        metric: psnr
        better: {method: lmcss, k: 50}
        worse: {method: line, k: 150}
      - text: LM-CSS beats Eigen-Patches
        items: table_3
        metric: psnr
        better: {method: lmcss, k: 150}
        worse: {method: eigen_patches}
      - text: LM-CSS has a higher PSNR with all atoms than with k = 150
        items: [table_6, table_7]
        metric: psnr
        better: {method: lmcss, k: all}
        worse: {method: lmcss, k: 150}
      - text: LINE loses 1 to 2 dB with k = 50
        items: [table_6, table_7]
        metric: psnr
        better: {method: line, k: 150}
        worse: {method: line, k: 50}
        by: 1
      - text: A small k helps recognition
        items: [table_1, table_2]
        metric: lbp_rank1
        better: {method: lmcss, k: 50}
        worse: {method: lmcss, k: 150}
      - text: LM-CSS is recognised more often than LINE
        items: [table_1, table_2]
        metric: lbp_rank1
        better: {method: lmcss, k: 50}
        worse: {method: line, k: 150}
      - text: LM-CSS gains 2 to 8 points of rank-1 over Eigen-Patches
        items: [table_1, table_2]
        metric: lbp_rank1
        better: {method: lmcss, k: 50}
        worse: {method: eigen_patches}
        by: 0.02
      - text: Upscaling gains 20 points of rank-1 or more over bicubic on the smallest faces
        items: [table_1, table_2]
        metric: lbp_rank1
        better: {method: lmcss, k: 50}
        worse: {method: bicubic}
        by: 0.2
        scales: [5]
      - text: LM-CSS with LBP gains 34 points of rank-1 or more over DFD on very small faces
        items: [table_1, table_2]
        metric: lbp_rank1
        better: {method: lmcss, k: 50}
        worse: {method: bicubic, metric: dfd_rank1}
        by: 0.34
        scales: [5, 4]
      - text: Neighbour Embedding has a higher PSNR with all atoms than with k = 200
        items: figure_1
        metric: psnr
        better: {method: ne, k: all}
        worse: {method: ne, k: 200}
      - text: Neighbour Embedding keeps more texture with k = 200 than with all atoms
        items: figure_1
        metric: texture_consistency
        better: {method: ne, k: 200}
        worse: {method: ne, k: all}
      - text: Searching the high-resolution manifold preserves more neighbours (k = 50)
        items: figure_4
        metric: preserved_high
        better: {k: 50}
        worse: {k: 50, metric: preserved_low}
      - text: NE-HRM has a smaller error than NE-LRM (k = 50)
        items: figure_5
        metric: error_high
        better: {k: 50}
        worse: {k: 50, metric: error_low}
      - text: The sparse support fits the first estimate better than nearest neighbours do (k = 50)
        items: figure_6
        metric: misfit_support
        better: {k: 50}
        worse: {k: 50, metric: misfit_neighbours}
      - text: Aligning the dictionary helps in the wild
        items: wild
        metric: psnr
        better: {method: lmcss, dictionary: aligned}
        worse: {method: lmcss, dictionary: unaligned}
      - text: Aligning the dictionary helps in the wild
        items: wild
        metric: ssim
        better: {method: lmcss, dictionary: aligned}
        worse: {method: lmcss, dictionary: unaligned}
      - text: In the wild, LM-CSS beats LINE
        items: wild
        metric: psnr
        better: {method: lmcss, dictionary: aligned}
        worse: {method: line, dictionary: aligned}
      - text: In the wild, LM-CSS beats NCSR
        items: wild
        metric: psnr
        better: {method: lmcss, dictionary: aligned}
        worse: {method: ncsr}
        as_published:  # With the sizes of NCSR's own release.
          design:
            conventions: released
            method: {ncsr: {patch_size: 6, clusters: 64, iterations: 160}}
      - text: In the wild, LM-CSS keeps more texture than Eigen-Patches
        items: wild
        metric: texture_consistency
        better: {method: lmcss, dictionary: aligned}
        worse: {method: eigen_patches, dictionary: aligned}
