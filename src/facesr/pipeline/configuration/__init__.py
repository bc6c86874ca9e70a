"""From the files and overrides of an experiment to its checked settings."""
