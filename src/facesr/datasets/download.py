"""Fetching archives from their owners, checked against pinned checksums."""

import tarfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from facesr.datasets.base import checksum
from facesr.errors import InputError

FAILURES = (BadZipFile, EOFError, KeyError, OSError, ValueError, tarfile.TarError, zlib.error)


def download_archive(
    url: str,
    folder: Path,
    top: str,
    sha256: str | None = None,
    pictures: Mapping[str, str] | None = None,
) -> None:
    """Make `folder` from the folder `top` of the tar archive at `url`, whole or not at all.

    Either the archive's `sha256` is pinned, or the checksums of the `pictures` to take from it.
    """
    by_hand = f"Fetch {url} yourself, unpack it, and move its folder {top} to {folder}"
    with (
        _staged(folder, top, pictures or {}, by_hand) as scratch,
        tarfile.open(_fetch(url, scratch, sha256)) as contents,
    ):
        wanted = [contents.getmember(f"{top}/{name}") for name in pictures or ()]
        contents.extraction_filter = getattr(tarfile, "data_filter", None)  # From 3.11.4.
        contents.extractall(scratch, wanted or None)


def download_pictures(urls: Sequence[str], folder: Path, pictures: Mapping[str, str]) -> None:
    """Make `folder` from the pinned `pictures` in the zip archives at `urls`, whole or not at all.

    Each is found by its file name, in whichever folder of whichever archive it lies.
    """
    wanted = {PurePosixPath(name).name: name for name in pictures}
    by_hand = (
        f"Fetch {' and '.join(urls)} yourself, and unpack them into {folder}, so that it holds "
        f"{min(pictures)} to {max(pictures)}"
    )
    with _staged(folder, "pictures", pictures, by_hand) as scratch:
        for url in urls:
            with ZipFile(_fetch(url, scratch)) as contents:
                for member in contents.namelist():
                    if name := wanted.pop(PurePosixPath(member).name, None):
                        target = scratch / "pictures" / name
                        target.parent.mkdir(parents=True, exist_ok=True)
                        target.write_bytes(contents.read(member))
        if wanted:
            raise ValueError(f"no archive has {min(wanted)}")


@contextmanager
def _staged(folder: Path, top: str, pictures: Mapping[str, str], by_hand: str) -> Iterator[Path]:
    """Yield a scratch folder, whose `top` becomes `folder` once its `pictures` are checked."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder.parent) as scratch:
            yield Path(scratch)
            for name, pinned in pictures.items():
                if checksum(Path(scratch, top, name)) != pinned:
                    raise ValueError(f"{name} does not have the pinned checksum")
            Path(scratch, top).rename(folder)
    except FAILURES as error:
        raise InputError(
            f"could not download {folder.name}. {by_hand}; or set FACESR_DATA to a folder that "
            f"has {folder.name}/ in it. The cause: {error}"
        ) from error


def _fetch(url: str, scratch: Path, sha256: str | None = None) -> str:
    import pooch  # Slow to import, and planning never needs it.

    pooch.get_logger().setLevel("WARNING")  # Or it suggests pinning what is pinned otherwise.
    return pooch.retrieve(url, sha256, path=scratch)
