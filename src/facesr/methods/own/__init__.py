"""Our own two methods, and what they share. Only `network` and `optimiser` import PyTorch."""
