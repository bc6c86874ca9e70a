"""What keeps the published methods above interpolation with fewer faces than their papers had."""
