from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facesr.datasets.base import Picture
from facesr.datasets.custom.listing import SIDES, ListedPicture, canonical_name
from facesr.datasets.custom.split import Splitter
from facesr.datasets.protocol import check_protocol

SPLIT = Splitter(seed=0, test=0.3, validation=0.1, extra_train=0.25)
SIZES = st.lists(st.sampled_from([1, 1, 2, 5]), min_size=2, max_size=60)


def people(sizes, given=None):
    return [
        ListedPicture(
            f"/faces/{person}/{number}.png", str(person), (given or {}).get((person, number), "")
        )
        for person, size in enumerate(sizes)
        for number in range(size)
    ]


def roles(entries, split=SPLIT):
    return {entry.path: role for entry, role in split.roles(entries).items()}


def sides(entries, split=SPLIT):
    return {entry.subject: SIDES[role] for entry, role in split.roles(entries).items()}


@given(SIZES, st.integers(0, 99), st.floats(0.01, 0.6), st.floats(0, 0.39), st.randoms())
def test_any_split_is_fair_and_ignores_order(sizes, seed, test, validation, random):
    entries, split = people(sizes), Splitter(seed, test, validation, 0.25)
    dealt, protocol = split.roles(entries), {}
    for entry in entries:
        protocol.setdefault(dealt[entry], []).append(Picture(entry.path, Path(), entry.subject))
    check_protocol(protocol)
    assert {"train", "probe"} <= set(protocol)
    assert split.roles(random.sample(entries, len(entries))) == dealt
    again = [replace(entry, role=role) for entry, role in dealt.items()]
    assert roles(again, SPLIT) == roles(entries, split)


@pytest.mark.parametrize("seed", range(20))
def test_ten_people_fill_every_role(seed):
    entries, split = people([3] * 10), replace(SPLIT, seed=seed)
    count = Counter(roles(entries, split).values())
    assert 2 <= count["gallery"] <= 4
    assert count["probe"] == 2 * count["gallery"]
    assert (count["validation_gallery"], count["validation_probe"]) == (2, 4)
    assert count["train"] >= 12


def test_a_large_set_gets_its_shares_and_newcomers_move_nobody():
    sizes = [1, 1, 4] * 1500
    before, after = roles(people(sizes[:3000])), roles(entries := people(sizes))
    assert before.items() <= after.items()
    count = Counter(sides(entries).values())
    assert count["test"] / 4500 == pytest.approx(0.3, abs=0.02)
    assert count["validation"] / 4500 == pytest.approx(0.1, abs=0.02)
    extra = Counter(entry.subject for entry in entries if after[entry.path] == "extra_train")
    assert set(extra.values()) == {4}
    assert len(extra) / 900 == pytest.approx(0.25, abs=0.04)
    assert sides(entries, replace(SPLIT, seed=1)) != sides(entries)


@given(st.integers(6, 60), st.integers(0, 99))
def test_in_a_small_set_a_newcomer_moves_at_most_two(count, seed):
    split = replace(SPLIT, seed=seed)
    before, after = sides(people([2] * count), split), sides(people([2] * (count + 1)), split)
    assert len(before.items() - after.items()) <= 2


def test_single_pictures_are_all_probes_unless_enough_people_have_several():
    assert set(roles(people([1] * 200 + [2] * 3)).values()) == {
        "train",
        "validation_probe",
        "probe",
    }
    entries = people([1] * 50 + [2] * 50)
    alone = {role for entry, role in SPLIT.roles(entries).items() if int(entry.subject) < 50}
    assert alone == {"train", "validation_gallery", "gallery"}


def test_a_side_that_is_given_is_complete():
    tested = sides(people([3] * 30, {(0, 0): "gallery", (1, 1): "test"}))
    assert [subject for subject, side in tested.items() if side == "test"] == ["0", "1"]
    assert set(tested.values()) == {"train", "validation", "test"}
    trained = sides(people([3] * 30, {(0, 0): "train"}))
    assert [subject for subject, side in trained.items() if side == "train"] == ["0"]
    dealt = roles(people([3] * 30, {(0, 2): "gallery", (1, 0): "probe", (1, 1): "probe"}))
    theirs = [dealt[f"/faces/{person}/{number}.png"] for person in (0, 1) for number in range(3)]
    assert theirs == ["probe", "probe", "gallery"] * 2


def test_spellings_of_a_name_agree_and_other_names_do_not():
    assert (
        len({canonical_name(n) for n in ("Zoë Weiß", "ZOE\u0308_WEISS", " zoë\u00a0 weiß\u200b")})
        == 1
    )
    assert len({canonical_name(n) for n in ("007", "7", "7.0", "NA", "Zoe", "Zoë")}) == 6
