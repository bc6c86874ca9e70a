import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from facesr.errors import InputError
from facesr.storage import atomic, load_archive, save_archive, write_columns, write_text

NUMBERS = np.arange(2000)
WRITERS = [
    lambda path: write_text(path, str(NUMBERS.tolist())),
    lambda path: write_columns(path, {"number": NUMBERS}),
    lambda path: save_archive(path, {}, {"numbers": NUMBERS}),
]


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("write", WRITERS)
def test_a_full_disk_names_the_file_and_leaves_the_old_one(write, tmp_path, room):
    write(tmp_path / "result")
    size = (tmp_path / "result").stat().st_size
    (tmp_path / "result").write_text("old")
    for free in (0, size // 2, size - 1):
        with pytest.raises(InputError, match="result cannot be written: File too"), room(free):
            write(tmp_path / "result")
        assert contents(tmp_path) == {"result": "old"}


def test_a_file_in_a_folder_is_named_as_it_would_have_been(tmp_path, room):
    with pytest.raises(InputError) as error, room(1), atomic(tmp_path / "models") as folder:
        write_text(folder / "first", "text")
    assert str(error.value).startswith(f"{tmp_path / 'models/first'} cannot be written")
    assert not contents(tmp_path)


def test_a_killed_writer_leaves_the_old_file_and_hinders_no_other(tmp_path):
    (result := tmp_path / "result").write_text("old")
    code = (
        "import os, sys; from facesr.storage import atomic\n"
        "with atomic(sys.argv[1]) as path: path.write_text('half'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code, result]).returncode == -signal.SIGKILL
    assert [path.read_text() for path in tmp_path.glob("[!.]*")] == ["old"]
    write_text(result, "new")
    assert result.read_text() == "new"


def test_of_two_writers_with_one_process_id_the_last_wins_whole(tmp_path):
    with atomic(tmp_path / "folder") as slow:
        write_text(slow / "both", "slow")
        with atomic(tmp_path / "folder") as quick:
            write_text(quick / "both", "quick")
            write_text(quick / "own", "quick")
        assert contents(tmp_path / "folder") == {"both": "quick", "own": "quick"}
    assert contents(tmp_path / "folder") == {"both": "slow"}
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_racing_writers_all_succeed_and_a_reader_sees_only_whole_files(tmp_path):
    def work(number):
        save_archive(tmp_path / "file", {"number": number}, {"numbers": NUMBERS + number})
        header, arrays = load_archive(tmp_path / "file")
        assert np.array_equal(arrays["numbers"], NUMBERS + header["number"])
        with atomic(tmp_path / "folder") as folder:
            folder.mkdir()
            (folder / str(number)).touch()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(40)))
    assert len(contents(tmp_path / "folder")) == 1


def test_a_file_never_replaces_a_folder(tmp_path):
    write_text(tmp_path / "folder/mine", "mine")
    with pytest.raises(InputError, match="folder cannot be written: Is a directory"):
        write_text(tmp_path / "folder", "text")
    assert contents(tmp_path / "folder") == {"mine": "mine"}
