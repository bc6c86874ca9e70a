name: orl  # Its setting `folds` is 5.
