"""Finding pictures that are copies of one photograph, however they were cropped or saved since.

`keypoints` describes each picture once, `candidates` pairs those whose keypoints agree, and
`verification` lays the two over each other to decide. `search` runs the three. None of them needs
landmarks or a face detector.
"""
