"""Reads an Apache Ossie file."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic import Field as Constraint

from steward.core.documents import validate
from steward.core.errors import ConfigError
from steward.knowledge_ingest.imported import Entry
from steward.knowledge_ingest.semantic import model
from steward.knowledge_ingest.semantic.model import FieldKind

VERSION = "0.2.0.dev0"
ANSI = "ANSI_SQL"
# Ossie's dialects of SQL, with sqlglot's names. Its others, such as MDX, are no SQL.
DIALECTS = {ANSI: "", "SNOWFLAKE": "snowflake", "DATABRICKS": "databricks", "BIGQUERY": "bigquery"}
OF_WAREHOUSE = {"snowflake": "SNOWFLAKE", "spark": "DATABRICKS"}
_TIMES = ("Date", "DateTime", "DateTimeTz")
_NAME = r'"[^"]+"|`[^`]+`|[^\s."`()]+'
Columns = Annotated[tuple[str, ...], Constraint(min_length=1)]


class _Node(BaseModel):
    """Keys that it does not know are left alone, since the format is still a draft."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Extension(_Node):
    vendor_name: str
    data: Any = ""


class _Context(_Node):
    instructions: str = ""
    synonyms: tuple[str, ...] | str = ()


class Element(_Node):
    name: Annotated[str, Constraint(min_length=1)]
    description: str = ""
    ai_context: _Context | str = ""

    @property
    def words(self) -> Entry:
        context = self.ai_context
        return model.words(self.description, () if isinstance(context, str) else context.synonyms)


class _InDialect(_Node):
    dialect: str
    expression: str


class _Expression(_Node):
    dialects: Annotated[tuple[_InDialect, ...], Constraint(min_length=1)]


class _Dimension(_Node):
    is_time: bool | None = None


class Metric(Element):
    expression: _Expression


class Field(Metric):
    dimension: _Dimension | None = None
    datatype: str = ""

    @property
    def kind(self) -> FieldKind:
        is_time = self.dimension.is_time if self.dimension else None
        if is_time or (is_time is None and self.datatype in _TIMES):
            return "time"
        return "dimension" if self.dimension else "fact"


class Dataset(Element):
    source: str
    primary_key: tuple[str, ...] = ()
    unique_keys: tuple[tuple[str, ...], ...] = ()
    fields: tuple[Field, ...] = ()


class Relationship(Element):
    many: str = Constraint(alias="from")
    to: str
    from_columns: Columns
    to_columns: Columns

    @model_validator(mode="after")
    def _check_pairs(self) -> "Relationship":
        if len(self.from_columns) != len(self.to_columns):
            raise ValueError("from_columns and to_columns must be as long as each other")
        return self


class SemanticModel(Element):
    datasets: Annotated[tuple[Dataset, ...], Constraint(min_length=1)]
    relationships: tuple[Relationship, ...] = ()
    metrics: tuple[Metric, ...] = ()
    custom_extensions: tuple[Extension, ...] = ()

    @model_validator(mode="after")
    def _check_names(self) -> "SemanticModel":
        fields = (dataset.fields for dataset in self.datasets)
        for elements in (self.datasets, self.metrics, *fields):
            seen = set()
            for element in elements:
                if element.name.lower() in seen:
                    kind = type(element).__name__.lower()
                    raise ValueError(f"the {kind} '{element.name}' is defined twice")
                seen.add(element.name.lower())
        return self


class _File(_Node):
    semantic_model: Annotated[tuple[SemanticModel, ...], Constraint(min_length=1)]


def models_in(document: Any, source: str) -> tuple[SemanticModel, ...]:
    """Returns the file's list of models, or the one whose keys are at its root."""
    if not (isinstance(document, dict) and document.keys() & {"semantic_model", "datasets"}):
        raise ConfigError(f"{source} is no Ossie file: it has no `semantic_model` or `datasets`.")
    version = str(document.get("version", VERSION))
    if not re.match(r"0\.[12](\.|$)", version):
        raise ConfigError(f"{source} is of Ossie {version}. Steward reads 0.1 and 0.2.")
    if "semantic_model" in document:
        return validate(_File, document, source).semantic_model
    return (validate(SemanticModel, document, source),)


def read_ossie(
    found: SemanticModel, warehouse: str, ansi: str, is_known: Callable[[str, Element], bool]
) -> model.Model:
    """`ansi` is the dialect as which ANSI_SQL is read.

    `is_known` says, of an element and its dataset's name, whether its entry is there already.
    """

    def shared(element: Element, dataset: str = "") -> Entry:
        is_passed_over = is_known(dataset, element)
        return {"name": element.name, "words": element.words, "is_passed_over": is_passed_over}

    def sql(element: Metric) -> Entry:
        given = {each.dialect.upper(): each.expression for each in element.expression.dialects}
        best = next((n for n in (OF_WAREHOUSE.get(warehouse), *DIALECTS) if n in given), "")
        return {"sql": given.get(best, ""), "dialect": DIALECTS.get(best) or ansi}

    datasets = (
        model.Dataset(
            **shared(each),
            place=_place(each.source),
            key=each.primary_key or next(iter(each.unique_keys), ()),
            fields=tuple(
                model.Field(**shared(field, each.name), **sql(field), kind=field.kind)
                for field in each.fields
            ),
        )
        for each in found.datasets
    )
    relationships = (
        model.Relationship(
            **shared(each),
            many=each.many,
            one=each.to,
            pairs=tuple(zip(each.from_columns, each.to_columns, strict=True)),
        )
        for each in found.relationships
    )
    return model.Model(
        name=found.name,
        datasets=tuple(datasets),
        relationships=tuple(relationships),
        metrics=tuple(model.Metric(**shared(each), **sql(each)) for each in found.metrics),
    )


def _place(source: str) -> tuple[str, ...]:
    """Returns the parts of a table's name, and none for a query."""
    if not re.fullmatch(rf"(?:{_NAME})(?:\.(?:{_NAME}))*", source.strip()):
        return ()
    # BigQuery puts one pair of backticks around the whole name.
    parts = (p.strip("`").split(".") if "`" in p else [p] for p in re.findall(_NAME, source))
    return tuple(name.strip('"') for part in parts for name in part)
