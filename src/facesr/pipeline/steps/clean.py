import json
from pathlib import Path

from facesr.pipeline.cache import Cache
from facesr.pipeline.plan import CACHE, NEEDS


def run() -> str:
    """Delete every cached result that no folder of results rests on, and say how much that was."""
    needs = Path("results").glob(f"*/{NEEDS}")
    cache = Cache(Path(CACHE))
    freed = cache.clean(job for file in needs for job in json.loads(file.read_bytes()))
    return f"Freed {freed / 1e6:,.1f} MB. {CACHE} keeps {cache.size() / 1e6:,.1f} MB."
