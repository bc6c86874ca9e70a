# The whole SSR2 paper on its own, licensed faces; see docs/licensed-datasets.md.
defaults:
  - _ssr2
  - override /dataset: multipie

method:  # Only SSR2 streams its training faces. The paper gives Yang's method 1,000.
  yang: {train_faces: 1000}
  scsr_staged: {train_faces: 1000}
  kim_kwon: {train_faces: 4000}
  srcnn: {train_faces: 4000}
  srcnn_staged: {train_faces: 4000}
  srgan: {train_faces: 4000}
  srgan_staged: {train_faces: 4000}
  ne: {train_faces: 4000}
  eigen_patches: {train_faces: 4000}
  lmcss: {train_faces: 4000}
  kernel_cascade: {train_faces: 4000}

_sets:
  sizes: [100, 300, 1000, 3000, 10000, all]
  verification: {dataset: multipie_verification, training: multipie}
