# Blur, noise, compression and misplaced landmarks, one at a time and together.
_corruptions:
  - {}
  - {blur: [0.5, 1]}
  - {noise: [3, 10]}
  - {jpeg: [75, 30]}
  - {landmark_error: [1, 2]}
  - {blur: 0.5, noise: 3, jpeg: 75, landmark_error: 1}
_uncorrupted: {blur: 0, noise: 0, jpeg: null, landmark_error: 0}
