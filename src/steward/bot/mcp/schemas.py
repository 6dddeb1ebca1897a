"""The JSON Schemas of the tools' arguments, in a form that every client can read."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from steward.agent.llm.loop.manual import manual_of
from steward.agent.turn.handlers import READ_ONLY_TASKS

Schema = dict[str, Any]


def input_schema(call: type[BaseModel]) -> Schema:
    return call.model_json_schema(schema_generator=_ForClients)


class _ForClients(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Schema:
        """Leaves out the class's name and docstring, which the tool has already."""
        found = super().model_schema(schema)
        return {key: part for key, part in found.items() if key not in ("title", "description")}

    def tagged_union_schema(self, schema: Any) -> Schema:
        """Describes a task as Steward's own model is told of it, at half the tokens.

        The types refer to themselves. Many clients drop `$defs`, and some fail on such a cycle.
        """
        return {
            "type": "object",
            "description": manual_of(READ_ONLY_TASKS),
            "properties": {"kind": {"type": "string", "enum": list(schema["choices"])}},
            "required": ["kind"],
            "additionalProperties": True,
        }
