name: folder  # It needs the setting `path`; see docs/own-dataset.md.
