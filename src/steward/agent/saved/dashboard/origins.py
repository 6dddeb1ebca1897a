"""Which answer put each part into a dashboard, so that erasing that answer takes only its part."""

from collections.abc import Sequence
from typing import Self, TypeVar

from steward.agent.saved.dashboard.spec import Dashboard
from steward.agent.saved.spec import Stored

Part = TypeVar("Part")


class Origins(Stored):
    """Answers' ids, in the order of the parts. An empty or missing one is not known."""

    name: str = ""
    period: str = ""
    tiles: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()


class TracedDashboard(Dashboard):
    """The stored form. Read as a `Dashboard`, it equals any other that asks the same."""

    origins: Origins = Origins()

    @classmethod
    def of(cls, spec: Dashboard, earlier: Self | None, answer_id: str) -> Self:
        """A part that the earlier dashboard has keeps its origin. The others are this answer's."""
        if earlier is None:
            earlier = cls(name="", tiles=())
        known = earlier.origins
        origins = Origins(
            name=known.name if spec.name == earlier.name else answer_id,
            period=known.period if spec.period == earlier.period else answer_id,
            tiles=_origins_of(spec.tiles, with_origins(earlier.tiles, known.tiles), answer_id),
            filters=_origins_of(
                spec.filters, with_origins(earlier.filters, known.filters), answer_id
            ),
        )
        parts = {name: getattr(spec, name) for name in Dashboard.model_fields}
        return cls(**parts, origins=origins)


def with_origins(parts: Sequence[Part], origins: Sequence[str]) -> list[tuple[Part, str]]:
    return list(zip(parts, origins or [""] * len(parts), strict=True))


def _origins_of(
    parts: Sequence[Part], earlier: list[tuple[Part, str]], answer_id: str
) -> tuple[str, ...]:
    return tuple(
        next((origin for old, origin in earlier if old == part), answer_id) for part in parts
    )
