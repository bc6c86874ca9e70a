"""What makes a split of pictures into roles a fair one."""

from collections.abc import Mapping
from itertools import combinations

from facesr.datasets.base import ROLE_GROUPS, Picture
from facesr.errors import InputError


def check_protocol(roles: Mapping[str, list[Picture]], open_set: bool = False) -> None:
    """Refuse a split in which a method or recogniser could have seen the answer."""
    for first_group, second_group in combinations(ROLE_GROUPS, 2):
        for first in filter(roles.__contains__, first_group):
            people = {(picture.subject.casefold(), picture.fold) for picture in roles[first]}
            for second in filter(roles.__contains__, second_group):
                both = {
                    p.subject for p in roles[second] if (p.subject.casefold(), p.fold) in people
                }
                _refuse(both, f"a subject may not be in both {first} and {second}")
    for prefix in ("", "validation_"):
        if (gallery := roles.get(f"{prefix}gallery")) and (probes := roles.get(f"{prefix}probe")):
            repeated = {p.name for p in gallery} & {p.name for p in probes}
            _refuse(repeated, "a picture may not be in both gallery and probe")
            strangers = set() if open_set else {p.subject for p in probes}
            strangers -= {p.subject for p in gallery}
            _refuse(
                strangers, f"each {prefix}probe's subject must be in the gallery, but these are not"
            )
            if len({p.subject for p in gallery}) < 2:
                raise InputError(f"the {prefix}gallery needs at least two subjects")


def _refuse(culprits: set[str], rule: str) -> None:
    if culprits:
        more = f" and {len(culprits) - 5} more" if len(culprits) > 5 else ""
        raise InputError(f"{rule}: {', '.join(sorted(culprits)[:5])}{more}")
