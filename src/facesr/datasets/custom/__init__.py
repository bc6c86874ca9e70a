"""The user's own pictures, from a folder or a manifest to a split.

`folder` and `manifest` list the pictures, `survey` opens each of them once, `screening` accepts or
rejects them, and `split` gives the accepted ones their roles. `dataset` joins these up.
"""
