"""Our own two methods' shared parts, and the one that needs no extra."""
