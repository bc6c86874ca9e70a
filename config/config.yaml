# The defaults of every experiment. Override a key with `snakemake --config method__lmcss__k=50`
# or with `facesr run method.lmcss.k=50`; docs/configuration.md has more.
defaults:
  - _self_
  - dataset: orl
  - experiment: quickstart

name: null  # The folder under results/; by default the name of the experiment's file.
data: null  # Holds a folder for each dataset; by default $FACESR_DATA, or data.
training: null  # Another dataset to take the training faces from.
# Which faces are scored: test; validation, for choosing settings; wild, turned faces in their own
# pose; or, in the design of a figure, small: faces that are small as they are, with no originals.
split: test
dictionary: [aligned]  # For wild and small: aligned to each probe's landmarks, unaligned, or both.
frame: aligned  # By the eyes and mouth; or shape_free, SSR2's, with 100 pixels between the eyes.
landmarks: original  # For shape_free: from the original photograph, or from the small picture.
mirror: false  # Whether the training faces' mirror images are learnt from too.

scales: [5, 4, 40/15, 2]  # With 40 pixels between the eyes: dx = 8, 10, 15 and 20.
degradation:  # Also blur, noise, jpeg, landmark_error and occlusion. A list is a sweep.
  kernel: bicubic  # Or pyramid, or box.
training_degradation: {}  # Where the training faces' corruptions differ from the probes'.
conditions: [{}]  # Changes to `degradation`, each of which is run on its own.
conventions: corrected  # `released` reproduces the quirks of the LM-CSS authors' code.

methods: [bicubic, ne, eigen_patches, lmcss, ssr2, kernel_cascade]
method:  # Settings by method; `facesr methods` lists them. A list is a sweep.
  lmcss:
    k: [50, 150]
add: []  # More methods, metrics and recognisers for every table: names, or your own Python files.
outputs: {}  # More rows: for each name, a folder of another program's results.

recognisers: [lbp]
recogniser: {}  # Settings by recogniser.
metric: {}  # Settings by metric.

report: {}  # Tables and figures. Each one's name is a target.
