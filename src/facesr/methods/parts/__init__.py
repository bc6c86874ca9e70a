"""Pieces of algorithms that several methods share."""
