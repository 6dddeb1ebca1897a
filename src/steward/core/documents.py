"""Reads the YAML that people write into typed values, with errors that name the place."""

import gc
from collections.abc import Hashable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from steward.core.errors import ConfigError, did_you_mean

MAX_PROBLEMS_SHOWN = 5
MAX_FILE_BYTES = 250_000_000
MAX_JSON_BYTES = 1_000_000_000  # a generated catalog; it takes far less memory than YAML
MAX_DEPTH = 50
MAX_REPEATED_NODES = 5_000_000


class Document(BaseModel):
    """A part of a YAML file. A misspelt key is an error, since ignoring it could widen access."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            known = _keys_of(cls)
            for key in data:
                if key not in known:
                    raise ValueError(f"unknown key '{key}'.{did_you_mean(str(key), known)}")
        return {} if data is None else data


@cache
def _keys_of(kind: type[BaseModel]) -> frozenset[str]:
    fields = kind.model_fields
    return frozenset(fields).union(field.alias for field in fields.values() if field.alias)


D = TypeVar("D", bound=BaseModel)


class _Loader(yaml.CSafeLoader):
    """Refuses a repeated key, which would silently replace the first one."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key '{key.value}' appears twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _construct_bool(loader: _Loader, node: yaml.ScalarNode) -> bool | str:
    # YAML 1.1 reads the codes NO and ON as booleans; here only true and false are.
    word = str(node.value)
    return {"true": True, "false": False}.get(word.lower(), word)


def _construct_int(loader: _Loader, node: yaml.ScalarNode) -> int | str:
    # YAML 1.1 reads the code 0123 as octal and 12:30 as base 60; here they stay text.
    word = str(node.value)
    digits = word.lstrip("+-").replace("_", "")
    return int(word) if digits.isdecimal() and (digits == "0" or digits[0] != "0") else word


_Loader.add_constructor("tag:yaml.org,2002:bool", _construct_bool)
_Loader.add_constructor("tag:yaml.org,2002:int", _construct_int)


def read_text(path: Path) -> str:
    limit = MAX_JSON_BYTES if path.suffix == ".json" else MAX_FILE_BYTES
    try:
        if path.stat().st_size > limit:
            raise ConfigError(f"{path} is over {limit // 10**6:,} MB. Split it.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"Cannot read {path}: it is not UTF-8. Save it as UTF-8.") from error


def replace_file(path: Path, content: bytes | None) -> None:
    """In one step, so that no other process reads half of it. None removes it."""
    if content is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(content)
    draft.replace(path)


def _check_size(text: str, source: str) -> None:
    """The loader recurses on nesting, and aliases of aliases multiply what validation reads."""
    sizes: dict[str | None, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    nodes = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, nodes))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            sizes[anchor] = nodes - start
        nodes += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_nodes) > MAX_DEPTH:
            raise ConfigError(f"{source}: nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if nodes > len(text) + MAX_REPEATED_NODES:
            raise ConfigError(f"{source}: its aliases repeat too much. Use fewer of them.")


def parse_yaml(text: str, source: str) -> Any:
    gc.disable()  # it would walk the growing tree again and again, which doubles the time
    try:
        _check_size(text, source)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(
            f"{source}{line}: not valid YAML: {error.problem}. "
            "Check the indentation, brackets and quotes at or just above that line."
        ) from error
    except (yaml.YAMLError, ValueError) as error:
        raise ConfigError(f"{source}: not valid YAML: {error}") from error
    finally:
        gc.enable()


def validate(kind: type[D], data: Any, source: str) -> D:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise ConfigError(problems_in(error, source)) from error


def problems_in(error: ValidationError, source: str) -> str:
    """Returns the first few problems, one to a line, each with its place."""
    problems = []
    for problem in error.errors()[:MAX_PROBLEMS_SHOWN]:
        place = ".".join(str(part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(": ".join(part for part in (source, place, message) if part))
    return "\n".join(problems)


def read_document(kind: type[D], path: Path) -> D:
    return validate(kind, parse_yaml(read_text(path), str(path)), str(path))


def dump_yaml(data: Any) -> str:
    return yaml.dump(
        data,
        Dumper=yaml.CSafeDumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    )
