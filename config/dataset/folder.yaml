name: folder
path: null  # A folder with a subfolder for each person, or a CSV manifest; see docs/own-dataset.md.
