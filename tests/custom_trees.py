"""A user's pictures and manifests, made from ORL faces."""

from licensed_trees import ORL, Shot, write_csv
from PIL import Image

from facesr.datasets import DATASETS
from facesr.datasets.base import ROLES

HEADER = ["path", "subject", "role", "group", "points"]


def photo(person, number):
    return Image.fromarray(ORL.read(Shot(person, number).original))


def points(person, number, scale=1):
    return (Shot(person, number).original.landmarks + 0.5) * scale - 0.5


def cell(landmarks):
    return " ".join(map(str, landmarks.flat))


def save(image, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, **options)


def build(root, people=10, each=3):
    """Save the pictures, a subfolder for each person, and return the rows of their manifest."""
    rows = []
    for person in range(1, people + 1):
        for number in range(1, each + 1):
            save(photo(person, number), root / (name := f"p{person}/{number}.png"))
            rows.append([name, f"p{person}", "", "ab"[person % 2], cell(points(person, number))])
    return rows


def custom(path, rows=None, header=HEADER, **settings):
    if rows is not None:
        write_csv(path, [header, *rows])
    return DATASETS.create("folder", path=path, **settings)


def roles_of(dataset, data):
    return {
        role: [(p.name, p.subject, p.group) for p in pictures]
        for role in ROLES
        if (pictures := dataset.pictures(data, role))
    }


def rejections(dataset, data, root):
    table = dataset.listings(data)["rejected"]
    names = (path.removeprefix(f"{root}/") for path in table["path"])
    return dict(zip(names, table["reason"], strict=True))
