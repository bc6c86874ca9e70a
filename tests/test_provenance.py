import hashlib
import os
import subprocess
import sys

import pytest

from facesr.provenance import files
from facesr.provenance.files import content_digests, settings_stamp


def test_a_digest_is_remembered_until_anything_happens_to_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("FACESR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(files, "SETTLED_NANOSECONDS", -(10**9))
    first, second = tmp_path / "a", tmp_path / "b"
    for file in (first, second):
        file.write_text(file.name)
        os.utime(file, (0, 0))
    a, b = (hashlib.sha256(text).hexdigest()[:12] for text in (b"a", b"b"))
    assert content_digests([first, second, tmp_path / "gone"]) == [a, b, ""]
    with monkeypatch.context() as patch:
        patch.delattr(files, "file_digest")
        assert content_digests([first, second]) == [a, b]
    second.replace(first)
    assert content_digests([first]) == [b]


def test_settings_follow_the_files_and_folders_that_they_name_at_any_depth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weights/deep").mkdir(parents=True)
    settings = {"prior": "", "long": "x" * 999, "parts": [{"folder": "weights"}]}
    stamps = []
    for text in "aab":
        (tmp_path / "weights/deep/w.bin").write_text(text)
        stamps.append(settings_stamp(settings))
    assert stamps[0] == stamps[1] != stamps[2]


def test_a_result_follows_the_libraries_that_its_code_imports_and_no_others(tmp_path):
    code = (
        "from facesr.provenance.code import code_digest\n"
        "for name in 'evaluation.deep methods.deep.srcnn methods.lmcss imaging.colour'.split():\n"
        "    print(code_digest((f'facesr.{name}',)))"
    )

    def digests(library, version):
        site = tmp_path / f"{library}{version}"
        (info := site / f"{library}-{version}.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {library}\nVersion: {version}\n")
        (info / "top_level.txt").write_text(library)
        path = os.pathsep.join([str(site), *sys.path])
        environment = os.environ | {"PYTHONPATH": path, "FACESR_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", code], env=environment).split()

    pytest.importorskip("torch")
    pytest.importorskip("onnxruntime")
    for library, outdated in {"torch": [1], "llvmlite": [2], "onnxruntime": [0]}.items():
        old, new = digests(library, 1), digests(library, 2)
        assert [i for i in range(4) if old[i] != new[i]] == outdated
