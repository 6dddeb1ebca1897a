"""A short keyed digest of a column's values, by which a copy of them can be recognised.

The warehouse hashes each distinct value and returns the smallest hashes. Two columns that share
most of their values share most of those, whatever the order and the type of their rows.
"""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass

SKETCH_SIZE = 64
MIN_SHARED = 3  # hashes; fewer could be chance
MIN_OVERLAP = 0.5
_HASH_LENGTH = 10


@dataclass(frozen=True, slots=True)
class Sketch:
    hashes: str  # end to end, in the warehouse's order
    histogram: str  # a digest of those values with how often each occurs

    def each(self) -> list[str]:
        starts = range(0, len(self.hashes), _HASH_LENGTH)
        return [self.hashes[start : start + _HASH_LENGTH] for start in starts]

    @property
    def is_whole(self) -> bool:
        """Whether it has a hash for every value of its column."""
        return len(self.hashes) < SKETCH_SIZE * _HASH_LENGTH

    def overlaps(self, other: "Sketch") -> bool:
        """Whether most of the values of one of the two columns are in the other."""
        mine, theirs = self.each(), other.each()
        shared = set(mine) & set(theirs)
        if len(shared) < MIN_SHARED:
            return False
        if self.is_whole and other.is_whole:
            compared = min(len(mine), len(theirs))
        else:  # past the last shared hash, one sketch may simply have ended
            compared = min(max(map(side.index, shared)) + 1 for side in (mine, theirs))
        return len(shared) / compared >= MIN_OVERLAP


def sketch_of(counted_hashes: Sequence[tuple[str, int]], key: bytes) -> Sketch:
    """Keys the warehouse's hashes, which anyone could reverse for a salary or a birth date."""
    ordered = sorted(counted_hashes)
    return Sketch(
        hashes="".join(_keyed(value_hash, key) for value_hash, _ in ordered),
        histogram=_keyed(repr(ordered), key),
    )


def _keyed(text: str, key: bytes) -> str:
    return hmac.new(key, f"sketch {text}".encode(), "sha256").hexdigest()[:_HASH_LENGTH]
