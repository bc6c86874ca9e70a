"""Which names in a folder are pictures, and which are left there by systems."""

# With those of cameras and telephones, so that they are rejected aloud rather than overlooked.
SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".bmp", ".gif", ".tif", ".tiff", ".webp"),
    *(".pgm", ".ppm", ".pnm", ".avif", ".heic", ".heif", ".jxl", ".dng", ".cr2", ".nef", ".arw"),
)
LITTER = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in LITTER
