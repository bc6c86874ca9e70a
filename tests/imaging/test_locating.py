import numpy as np
import pytest

from facesr import InputError
from facesr.datasets.orl import ORL
from facesr.imaging.degradation import Degradation
from facesr.imaging.landmarks import anchors
from facesr.imaging.locating import fit_locator, locate


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Return ORL's pictures with 8 pixels between the eyes, their landmarks and clicks, by role."""
    data, shrink = tmp_path_factory.mktemp("no-data"), Degradation(4, kernel="pyramid")

    def pictures(role):
        chosen = [picture for picture in ORL().pictures(data, role) if picture.fold == 0]
        landmarks = shrink.to_small(np.array([picture.landmarks for picture in chosen]))
        clicks = np.array([anchors(points) for points in landmarks]).round()
        return shrink([ORL().read(picture) for picture in chosen]), landmarks, clicks

    return {role: pictures(role) for role in ("train", "probe")}


@pytest.fixture(scope="module")
def locator(small):
    return fit_locator(*small["train"][:2])


def test_the_pixels_tell_more_than_any_linear_use_of_the_clicks(small, locator):
    (_, shapes, marks), (pictures, truth, clicks) = small["train"], small["probe"]
    known, asked = (
        np.c_[points.reshape(-1, 6), np.ones(len(points))] for points in (marks, clicks)
    )
    guess = (asked @ np.linalg.lstsq(known, shapes.reshape(-1, 136))[0]).reshape(truth.shape)
    ours, theirs = (
        np.linalg.norm(found - truth, axis=2).mean()
        for found in (locate(locator, pictures, clicks), guess)
    )
    assert ours < 0.8 * theirs


def test_landmarks_follow_a_shift_and_a_quarter_turn_and_ignore_contrast(small, locator):
    pictures, _, clicks = small["probe"]
    moved = np.pad(pictures, [(0, 0), (3, 0), (5, 0)], "edge")

    def follow(points):
        return np.stack([points[..., 1] + 3, moved.shape[2] - 6 - points[..., 0]], axis=-1)

    found = locate(locator, np.rot90(moved, axes=(1, 2)) / 2 + 40, follow(clicks))
    assert found == pytest.approx(follow(locate(locator, pictures, clicks)), abs=1e-6)


def test_fitting_is_repeatable(small):
    first, second = (fit_locator(*(part[:20] for part in small["train"][:2])) for _ in range(2))
    assert np.array_equal(first["stages"], second["stages"])


@pytest.mark.parametrize(
    ("clicks", "cause"),
    [
        ([[7, 12], [15, 12]], "must have shape"),
        ([[7, 12], [15, 12], [np.nan, 20]], "NaN"),
        ([[7, 12], [7, 12], [11, 20]], "at one point"),
        ([[15, 12], [7, 12], [11, 20]], "left eye, its right eye and the mouth"),
        ([[70, 120], [150, 120], [110, 200]], "outside"),
    ],
)
def test_bad_clicks_are_refused(small, locator, clicks, cause):
    with pytest.raises(InputError, match=cause):
        locate(locator, small["probe"][0][:1], [clicks])
