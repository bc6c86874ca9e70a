"""Small imitations of the licensed sets, in their owners' layouts, made from ORL faces.

Each builder returns the `Shot` behind every picture that an importer may choose, by its name.
Every choice has points, so only CAS-PEAL, IJB-A and the SSR2 paper's protocols need dlib.
"""

import bz2
import csv
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import savemat

from facesr.datasets import DATASETS

ORL = DATASETS.create("orl")
TINT = (1.0, 0.9, 0.8)  # Tells the colour planes apart.


@cache
def orl_pictures():
    nowhere = Path(__file__).parent / "no-data"
    return {p.name: p for role in ("gallery", "probe") for p in ORL.pictures(nowhere, role)}


@dataclass(frozen=True)
class Shot:
    """An ORL picture, scaled and laid off-centre on a plain background."""

    person: int
    number: int
    scale: float = 2
    size: tuple[int, int] = (280, 300)
    corner: tuple[int, int] = (60, 30)

    @property
    def original(self):
        return orl_pictures()[f"s{self.person}/{self.number}.pgm"]

    @property
    def points(self):
        return (self.original.landmarks + 0.5) * self.scale - 0.5 + self.corner

    @property
    def marks(self):
        """The person's right eye, left eye and mouth."""
        return np.array([self.points[a:b].mean(axis=0) for a, b in ((36, 42), (42, 48), (48, 68))])

    def face(self):
        return ORL.face(self.original)

    def image(self, grey=False):
        face = Image.fromarray(ORL.read(self.original))
        canvas = Image.new("L", self.size, 60)
        canvas.paste(face.resize([round(side * self.scale) for side in face.size]), self.corner)
        if grey:
            return canvas
        return Image.merge("RGB", [canvas.point([int(v * t) for v in range(256)]) for t in TINT])

    def encoded(self, form, grey=False):
        file = BytesIO()
        self.image(grey).save(file, form, **({"quality": 95} if form == "jpeg" else {}))
        return file.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def write_csv(path, rows):
    write(path, "")
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_mat(path, name, points):
    write(path, "")
    savemat(path, {name: points})


def xml_marks(shot, eye):
    """Write the left eye first, as the owners do."""
    (rx, ry), (lx, ly), (mx, my) = shot.marks.round().astype(int)
    return (
        f'<Left{eye} x="{lx}" y="{ly}"/><Right{eye} x="{rx}" y="{ry}"/>'
        f'<Nose x="{mx}" y="{my - 30}"/><Mouth x="{mx}" y="{my}"/>'
    )


def build_feret(data):
    shots = {}
    for person in range(1, 19):
        disc, subject = data / f"feret/colorferet/dvd{1 + person // 12}/data", f"{person:05}"
        truths = disc / "ground_truths/xml" / subject
        write(truths / f"{subject}.xml", f'<Subjects><Subject id="cfrS{subject}"/></Subjects>')
        for number, pose in enumerate(("fa", "fb_a", "fb", "hl"), 1):
            name, shot = f"{subject}_940128_{pose}", Shot(person, number)
            write(disc / f"images/{subject}/{name}.ppm.bz2", bz2.compress(shot.encoded("ppm")))
            for copies in ("smaller", "thumbnails"):
                write(disc / f"{copies}/{subject}/{name}.ppm.bz2", "not the picture")
            marks = "" if pose == "fb" else xml_marks(shot, "Eye")
            write(
                truths / f"{name}.xml",
                f'<Recordings><Recording><Subject id="cfrS{subject}"><Application><Face>'
                f'<Pose name="{pose[:2]}"/>{marks}</Face></Application></Subject>'
                "</Recording></Recordings>",
            )
            if number <= 2:
                shots[f"feret/{name}"] = shot
    return shots


def build_multipie(data):
    root, shots = data / "multipie/Multi-Pie", {}
    for person in range(19, 31):
        for number, (visit, recording, light) in enumerate([(1, 1, 5), (1, 2, 5), (3, 1, 7)], 1):
            folder = root / f"data/session{visit:02}/multiview/{person:03}/{recording:02}"
            start, shot = f"{person:03}_{visit:02}_{recording:02}", Shot(person, number)
            for lit in {5, light}:
                write(folder / f"05_1/{start}_051_{lit:02}.png", shot.encoded("png"))
                shots[f"multipie/{start}_051_{lit:02}"] = shot
            write(folder / f"05_1/{start}_051_00.png", "unlit")
            write(folder / f"05_0/{start}_050_05.png", "turned")
            write_mat(root / f"labels/051/{start}_051_{light:02}_lm.mat", "pts", shot.points)
    return shots


def build_multipie_sessions(data):
    """Persons 19 to 30 came to session 1, most of them again, and 37 to 40 only later.

    The odd ones have points, for another light.
    """
    root, shots = data / "multipie/Multi-Pie", {}
    visitors = {1: range(19, 31), 2: [*range(19, 28), 37, 38, 39], 3: [19, 30, 38, 39, 40], 4: [19]}
    for visit, people in visitors.items():
        for person in people:
            folder = root / f"data/session{visit:02}/multiview/{person:03}"
            start, shot = f"{person:03}_{visit:02}", Shot(person, visit)
            write(folder / f"01/05_1/{start}_01_051_00.png", shot.encoded("png"))
            write(folder / f"01/05_1/{start}_01_051_05.png", "flash")
            write(folder / f"02/05_1/{start}_02_051_00.png", "smile")
            shots[f"multipie/{start}_01_051_00"] = shot
            if person % 2:
                write_mat(root / f"labels/051/{start}_01_051_05_lm.mat", "pts", shot.points)
    return shots


def build_frgc(data):
    root, shots = data / "frgc/FRGC-2.0-dist", {}
    lists, recordings = {"4_Target": "", "4_Query": "", "1_Training": ""}, ""
    for person in range(31, 37):
        for number in range(1, 11):
            kind = "4_Target" if number <= 2 else "4_Query" if number <= 6 else "1_Training"
            if (person, kind) == (36, "4_Target"):  # Someone who cannot be in the gallery.
                continue
            name, shot = f"{person:05}d{number}", Shot(person, number)
            recording, suffix = f"nd1R{person}{number}", "JPG" if number % 2 else "jpg"
            write(root / f"nd1/Fall2003/{name}.{suffix}", shot.encoded("jpeg"))
            lists[kind] += (
                f'<biometric-signature name="nd1S{person:05}"><presentation name="{recording}" '
                f'modality="face" file-name="nd1/Fall2003/{name}.jpg"/></biometric-signature>\n'
            )
            marks = "" if number == 6 else xml_marks(shot, "EyeCenter")
            recordings += f'<Recording recording_id="{recording}">{marks}</Recording>\n'
            if marks:
                shots[f"frgc/{name}"] = shot
    bee = root / "BEE_DIST/FRGC2.0"
    write(bee / "metadata/FRGC_2.0_Metadata.xml", f"<CoordinateData>{recordings}</CoordinateData>")
    for kind, signatures in lists.items():
        write(
            bee / f"signature_sets/experiments/FRGC_Exp_2.0.{kind}.xml",
            '<biometric-signature-set xmlns="http://www.bee-biometrics.org/schemas/sigset/0.1">'
            f"{signatures}</biometric-signature-set>",
        )
    return shots


def build_meds(data):
    names = ("left_pupil", "right_pupil", "bottom_stomion")
    header = ["img_dname", "img_fname", "label", "stasm_result_type"]
    rows, shots = [header + [f"{name}_{axis}" for name in names for axis in "xy"]], {}
    for person in (37, 38, 39):
        for number, label in enumerate(("Frontal", "Frontal", "Left Profile"), 1):
            name, shot = f"S{person:03}-01-t10_{number:02}", Shot(person, number)
            write(data / f"meds/data/aa/{name}.jpg", shot.encoded("jpeg", grey=person == 39))
            marks = ["AUTO", *shot.marks[[1, 0, 2]].round(2).flat]
            cells = ["No STASM Output", *[""] * 6] if number == 2 else marks
            rows.append(["./data/aa", f"{name}.jpg", label, *cells])
            if number == 1:
                shots[f"meds/{name.lower()}"] = shot
    write_csv(data / "meds/metadata/image_landmarks.csv", rows)
    return shots


def build_caspeal(data):
    root, shots = data / "caspeal/CAS-PEAL-R1", {}
    for folder, listing, numbers in (
        ("Normal", "Gallery/Gallery.txt", {"N": 1}),
        ("Expression", "Probe Sets/Probe Set_Expression.txt", {"L": 2, "F": 3}),
    ):
        listed = eyes = ""
        for person in range(31, 37):
            for expression, number in numbers.items():
                name = f"MY_{person:06}_IEU+00_PM+00_E{expression}_A0_D0_T0_BB_M0_R1_S0"
                shot = shots[f"caspeal/{name.lower()}"] = Shot(person, number)
                write(root / f"FRONTAL/{folder}/{name}.tif", shot.encoded("tiff", grey=True))
                listed += f"FRONTAL\\{folder}\\{name}\r\n"
                eyes += f"{name}\t {' '.join(f'{value:.0f}' for value in shot.marks[:2].flat)}\r\n"
        write(root / "Evaluation Prototype" / listing, listed)
        write(root / f"FRONTAL/{folder}/FaceFP_2.txt", eyes)
    return shots


def build_ar(data):
    """The first visit has the 130 markings, and the second the 22-point markup."""
    root, shots = data / "ar", {}
    for person, subject in enumerate(("m-001", "m-002", "m-003", "w-001", "w-002"), 36):
        for number, index in enumerate((1, 2, 3, 4, 7, 14, 15, 20), 1):
            shot = Shot(person, number, 3, (768, 576), (230, 110))
            planes = b"".join(plane.tobytes() for plane in shot.image().split())
            write(root / f"dbf1/{subject}-{index}.raw", planes)
            shots[f"ar/{subject}-{index:02}"] = shot
            if index < 14:
                markings = np.zeros((130, 2))
                markings[[0, 13, 104]] = shot.marks
                path = root / f"AR_manual_markings/{subject.upper()}-{index:02}.mat"
                write_mat(path, "faceCoordinates", markings)
            else:
                markup = [*shot.marks[:2], *shot.points[[48, 54]], *shot.points[:18]]
                lines = "".join(f"{x:.2f} {y:.2f}\n" for x, y in markup)
                path = root / f"points_22/{subject}/{subject}-{index:02}.pts"
                write(path, f"version: 1\nn_points: 22\n{{\n{lines}}}\n")
        for index in (8, 13, 21, 26):
            write(root / f"dbf1/{subject}-{index}.raw", "occluded")
    return shots


IJBA_HEADER = (
    "TEMPLATE_ID,SUBJECT_ID,FILE,MEDIA_ID,SIGHTING_ID,FRAME,FACE_X,FACE_Y,FACE_WIDTH,FACE_HEIGHT,"
    "RIGHT_EYE_X,RIGHT_EYE_Y,LEFT_EYE_X,LEFT_EYE_Y,NOSE_BASE_X,NOSE_BASE_Y,FACE_YAW,"
    "FOREHEAD_VISIBLE,EYES_VISIBLE,NOSE_MOUTH_VISIBLE,INDOOR,GENDER,SKIN_TONE,AGE,FACIAL_HAIR"
)


def build_ijba(data):
    """Subjects 1 to 3 are turned, 4 and 5 are small, and the others are neither."""
    root, rows, shots = data / "ijba/IJB-A", [], {}
    faces = [
        (2, 25),
        (2, -20),
        (1.5, 30),
        (0.25, 5),
        (0.25, ""),
        (2, 3),
        (2, 80),
        (0.75, 25),
        (2, 25),
    ]
    for person, (scale, yaw) in enumerate(faces, 1):
        shot = Shot(person, 2, scale)
        file = f"img/{person}.jpg" if person % 2 else f"frame/{person}_00150.png"
        write(root / file, shot.encoded("jpeg" if person % 2 else "png"))
        eyes = shot.marks[:2].round(1).ravel().tolist()
        if person == 9:
            eyes[:2] = "", ""
        box = [*shot.corner, 92 * scale, 112 * scale]
        rows.append(
            [person, person, file, person, 0, 0, *box, *eyes, *shot.points[33], yaw, *[1] * 8]
        )
        if person <= 5:
            shots[f"ijba/{Path(file).stem}-0"] = shot
    tables = {"train": rows[::2], "search_gallery": rows[1:4:2], "search_probe": rows[3::2]}
    for name, part in tables.items():
        write_csv(root / f"IJB-A_1N_sets/split1/{name}_1.csv", [IJBA_HEADER.split(","), *part])
    return shots


BUILDERS = (
    build_feret,
    build_multipie,
    build_frgc,
    build_meds,
    build_caspeal,
    build_ar,
    build_ijba,
)


def build_all(data):
    return {name: shot for build in BUILDERS for name, shot in build(data).items()}


def build_ssr2(data):
    """Build the SSR2 paper's three sets. Its Multi-PIE is not `build_all`'s: keep them apart."""
    return build_feret(data) | build_multipie_sessions(data) | build_frgc(data)
