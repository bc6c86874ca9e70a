"""A sheet for comparing by eye: a row for each face, from its own pixels to the result."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from facesr.arrays import Array
from facesr.enhancing.enhancement import EnhancedFace, Enhancement
from facesr.enhancing.record import NOTICE

WIDTH, GAP, LINE = 280, 10, 28  # Of a panel, between panels, and for a line of text.
MOST_UNCERTAIN = 40


def draw_sheet(enhancement: Enhancement) -> Image.Image:
    """Drawn with Pillow, since Matplotlib takes longer to load than a face does to enhance."""
    titles: tuple[str, ...] = (
        "Input",
        "Points",
        "Bicubic",
        f"Result ({enhancement.record['method']})",
    )
    rows = [_panels(enhancement.original, face) for face in enhancement.faces]
    titles = (*titles, f"Uncertainty, 0 to {MOST_UNCERTAIN} levels")[: len(rows[0])]
    lefts = [GAP + column * (WIDTH + GAP) for column in range(len(titles) + 1)]
    height = 2 * (LINE + GAP) + sum(row[0].height + GAP for row in rows) - GAP
    sheet, top = Image.new("RGB", (lefts[-1], height), "white"), GAP + LINE
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(18)
    for title, left in zip(titles, lefts, strict=False):
        pen.text((left, GAP), title, "black", font)
    for row in rows:
        for panel, left in zip(row, lefts, strict=False):
            sheet.paste(panel, (left, top))
        top += row[0].height + GAP
    pen.text((GAP, top), NOTICE, "black", font)
    return sheet


def _panels(original: Array, face: EnhancedFace) -> list[Image.Image]:
    small = Image.fromarray(original[face.box]).convert("RGB")
    zoom = WIDTH / small.width
    size = WIDTH, round(zoom * small.height)
    blocks = small.resize(size, Image.Resampling.NEAREST)
    marked, corner = blocks.copy(), np.array([face.box[1].start, face.box[0].start])
    for x, y in (face.points.xy - corner + 0.5) * zoom - 0.5:
        ImageDraw.Draw(marked).ellipse((x - 3, y - 3, x + 3, y + 3), "lime", "black")
    large = [Image.fromarray(pixels) for pixels in (face.bicubic, face.pixels)]
    if face.uncertainty is not None:
        shares = Image.fromarray(face.uncertainty).point(lambda level: level * 255 / MOST_UNCERTAIN)
        large.append(ImageOps.colorize(shares, "midnightblue", "yellow", mid="crimson"))
    return [blocks, marked, *(each.resize(size, Image.Resampling.LANCZOS) for each in large)]
