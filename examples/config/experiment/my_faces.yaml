# An experiment on your own pictures. Copy it to config/experiment/ in the folder that you run
# from, and pass experiment=my_faces.
defaults: [quickstart]

dataset:
  name: folder
  path: faces.csv  # A manifest; or a folder, with a subfolder for each person.

scales: [4]
methods: [bicubic, eigen_patches, lmcss]
method:
  lmcss: {k: 150}

report:
  quality: {published: []}  # The paper's figures are of other faces.
  recognition: {published: []}
  claims:
    kind: claims
    title: What holds on these faces
    claims:
      - text: LM-CSS beats bicubic
        items: quality
        metric: psnr
        better: {method: lmcss}
        worse: {method: bicubic}
