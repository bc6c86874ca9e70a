"""The user's own pictures: listed, surveyed, rid of copies, and split by subject."""
