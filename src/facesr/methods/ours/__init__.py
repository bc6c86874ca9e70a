"""Our own two methods, and what they share. Only `network` loads PyTorch on import."""
