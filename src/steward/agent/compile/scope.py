"""What compiling needs, and what it learns on the way."""

from dataclasses import dataclass, field
from typing import Literal

from steward.agent.asking import Choices
from steward.agent.definitions import Definitions
from steward.agent.naming import Naming
from steward.catalog.model import ColumnRef, Join

# value: its content matters. identity: only whether two are equal. label: it is just shown.
Use = Literal["value", "identity", "label"]


@dataclass
class Scope:
    definitions: Definitions
    naming: Naming
    choices: Choices
    # The policy leaves small groups out, so a missing group is not an empty one.
    is_suppressed: bool = False
    uses: set[tuple[ColumnRef, Use]] = field(default_factory=set)
    joins: set[Join] = field(default_factory=set)
    narrowing_joins: set[Join] = field(default_factory=set)  # see `Source.narrows`
    notices: list[str] = field(default_factory=list)

    @property
    def dialect(self) -> str:
        return self.definitions.view.dialect

    def note(self, key: str, /, **parts: object) -> None:
        self.notices.append(self.naming.say(key, **parts))
