"""A step holds whole sets of faces only as bytes, and works on a chunk of them at a time."""

CHUNK = 256
# Methods and recognisers prepare their dictionary or gallery at each call, so they get more.
METHOD_CHUNK = 1024
