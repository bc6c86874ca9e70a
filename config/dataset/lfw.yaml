name: lfw  # Its setting `protocol` takes another split: a CSV file of path, subject and role.
