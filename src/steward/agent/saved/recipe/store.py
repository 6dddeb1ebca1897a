"""Keeps recipes in the state database. Each change is audited in the same transaction.

A row never changes what it means, so an approval is of exactly what the reviewer read.
"""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from steward.agent.saved.recipe.slots import with_tasks
from steward.agent.saved.recipe.spec import Reach, Recipe
from steward.agent.saved.sentences import ParserFor, owners_parser
from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.core.errors import ConfigError
from steward.core.state import UtcTime, exclusive, metadata

Status = Literal["proposed", "shared", "rejected"]  # until it is shared, only its owner has it

recipes = sa.Table(
    "recipes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False, index=True),
    sa.Column("name_key", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("spec", sa.Text, nullable=False),
    sa.Column("reach", sa.Text, nullable=False),
    sa.Column("uses", sa.Integer, nullable=False),
    sa.Column("created_at", UtcTime, nullable=False),
    sa.Column("reviewed_by", sa.Text),
    sqlite_autoincrement=True,  # the audit log refers to ids, so none is used twice
)
_ROW = recipes.c
_EVERY = sa.select(recipes).order_by(_ROW.id)
_LOCK = "recipes"


class SavedRecipe(NamedTuple):
    id: int
    owner: str
    status: Status
    spec: Recipe
    reach: Reach
    uses: int
    created_at: datetime
    reviewed_by: str | None

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def sources(self) -> dict[str, tuple[str, ...]]:
        return self.reach.sources


class RecipeStore:
    def __init__(self, state: sa.Engine, audit: AuditLog, parser_for: ParserFor) -> None:
        self._state, self._audit, self._parser_for = state, audit, parser_for

    def propose(self, spec: Recipe, reach: Reach, actor: Entry) -> int:
        """It replaces the owner's unshared one of that name. A shared one stays until approval."""
        identity = {"owner": actor.subject, "name_key": spec.key}
        row = {
            "spec": spec.model_dump_json(exclude_defaults=True),
            "reach": reach.model_dump_json(),
        }
        with exclusive(self._state, _LOCK) as connection:
            older = recipes.delete().filter_by(**identity).where(_ROW.status != "shared")
            uses = sum(connection.scalars(older.returning(_ROW.uses)))
            new = recipes.insert().values(
                **identity, **row, status="proposed", uses=uses, created_at=datetime.now(UTC)
            )
            added: int = connection.execute(new.returning(_ROW.id)).scalar_one()
            self._record(connection, actor, "add", added, spec)
        return added

    def approve(self, recipe_id: int, actor: Entry) -> None:
        with exclusive(self._state, _LOCK) as connection:
            saved = self.get(recipe_id)
            rivals = (_ROW.name_key == saved.spec.key, _ROW.status == "shared", _ROW.id != saved.id)
            if other := connection.scalar(
                sa.select(_ROW.id).where(*rivals, _ROW.owner != saved.owner)
            ):
                raise ConfigError(f"Recipe {other} is shared under that name. Reject it first.")
            uses = sum(connection.scalars(recipes.delete().where(*rivals).returning(_ROW.uses)))
            self._review(connection, saved, actor, "shared", uses)

    def reject(self, recipe_id: int, actor: Entry) -> None:
        """It is its owner's alone, also if it was shared."""
        with exclusive(self._state, _LOCK) as connection:
            self._review(connection, self.get(recipe_id), actor, "rejected", 0)

    def delete(self, recipe_id: int, actor: Entry) -> None:
        with exclusive(self._state, _LOCK) as connection:
            saved = self.get(recipe_id)
            connection.execute(recipes.delete().filter_by(id=recipe_id))
            self._record(connection, actor, "delete", recipe_id, saved.spec)

    def with_tasks(self, saved: SavedRecipe) -> SavedRecipe:
        """Reads what is still stored as words alone, as the recipe's owner, and keeps the tasks."""
        spec = saved.spec
        has_words = any(step.ask and not step.task for step in spec.steps) or any(
            each.kind == "period" and not each.period for each in spec.parameters.values()
        )
        if has_words and (parser := owners_parser(self._parser_for, saved.owner)):
            spec = with_tasks(parser, spec)
        if spec != saved.spec:
            stored = spec.model_dump_json(exclude_defaults=True)
            with self._state.begin() as connection:
                connection.execute(recipes.update().filter_by(id=saved.id).values(spec=stored))
        return saved._replace(spec=spec)

    def count_use(self, recipe_id: int) -> None:
        with self._state.begin() as connection:
            connection.execute(recipes.update().filter_by(id=recipe_id).values(uses=_ROW.uses + 1))

    def get(self, recipe_id: int) -> SavedRecipe:
        if found := self._read(_EVERY.filter_by(id=recipe_id)):
            return found[0]
        raise ConfigError(f"There is no recipe {recipe_id}. See `steward recipes list`.")

    def every(self, status: Status | None = None) -> list[SavedRecipe]:
        return self._read(_EVERY.filter_by(status=status) if status else _EVERY)

    def for_person(self, person: str) -> list[SavedRecipe]:
        """One of each name, their own newest first. Access is not checked: see `visible`."""
        found = self._read(_EVERY.where((_ROW.owner == person) | (_ROW.status == "shared")))
        by_name = {each.spec.key: each for each in sorted(found, key=lambda r: r.owner == person)}
        return sorted(by_name.values(), key=lambda each: -each.uses)

    def _review(
        self, connection: sa.Connection, saved: SavedRecipe, actor: Entry, status: Status, uses: int
    ) -> None:
        change = {"status": status, "reviewed_by": actor.subject, "uses": _ROW.uses + uses}
        connection.execute(recipes.update().filter_by(id=saved.id).values(change))
        self._record(
            connection, actor, "approve" if status == "shared" else "reject", saved.id, saved.spec
        )

    def _read(self, query: sa.Executable) -> list[SavedRecipe]:
        with self._state.connect() as connection:
            return [
                SavedRecipe(
                    row.id,
                    row.owner,
                    row.status,
                    Recipe.model_validate_json(row.spec),
                    Reach.model_validate_json(row.reach),
                    row.uses,
                    row.created_at,
                    row.reviewed_by,
                )
                for row in connection.execute(query)
            ]

    def _record(
        self, connection: sa.Connection, actor: Entry, action: str, saved: int, spec: Recipe
    ) -> None:
        details = {**actor.details, "action": action, "recipe": saved}
        entry = replace(actor, kind="recipe_change", details=details, note=spec.name)
        self._audit.append(entry, connection)
