import os
import resource
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import settings

from facesr.datasets import DATASETS

# Not the user's own cache. Workers inherit the variable, and so share one.
if "PYTEST_XDIST_WORKER" not in os.environ:
    CACHE = TemporaryDirectory()
    os.environ["FACESR_CACHE"] = CACHE.name

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder with the LFW photographs and the LM-CSS authors' outputs on them."""
    if not os.environ.get("FACESR_SHARED"):
        pytest.skip("FACESR_SHARED is not set")
    return Path(os.environ["FACESR_SHARED"]).resolve()


@pytest.fixture(scope="session")
def orl(tmp_path_factory):
    """Return a function from a role to the registered faces and subjects of ORL's first fold."""
    dataset, data = DATASETS.create("orl"), tmp_path_factory.mktemp("no-data")

    def faces(role):
        pictures = [picture for picture in dataset.pictures(data, role) if picture.fold == 0]
        images = np.array([dataset.face(picture) for picture in pictures])
        return images, np.array([picture.subject for picture in pictures])

    return faces


@pytest.fixture(scope="session")
def train(orl):
    return orl("train")[0]


@pytest.fixture(scope="session")
def probes(orl):
    return orl("probe")[0][::9]


@pytest.fixture
def room():
    """Return a context in which the disk is as good as full once a file has so many bytes."""

    @contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited
