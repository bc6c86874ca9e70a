"""Methods that train a network. Their own modules import without PyTorch, as planning needs."""
