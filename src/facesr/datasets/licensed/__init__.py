"""The papers' licensed sets: a module for each, and the protocols that combine them."""
