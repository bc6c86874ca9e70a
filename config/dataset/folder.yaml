name: folder
path: null  # A folder with a subfolder for each person, or a CSV manifest; see docs/own-dataset.md.
aligned: false  # Use the pictures as they are. They must have one size.
aligned_eye_distance: null  # In those pictures, for the tables' headings.
min_eye_distance: 25  # Pixels. Smaller faces are rejected.
seed: 0
test: 0.3  # Shares of the people.
validation: 0.1
extra_train: 0.25  # Share of the training people with several pictures, kept for recognisers.
