# The whole SSR2 paper on faces that anyone can get.
defaults:
  - _ssr2
  - override /dataset: fei_london

mirror: true
method:
  srgan: {content: timm/vgg16.tv_in1k}  # What the committed results used, in place of VGG-19.
  srgan_staged: {content: "${method.srgan.content}"}

_sets:
  sizes: [50, 100, 200, 400, all]
  verification: {}
