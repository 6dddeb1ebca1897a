"""The tools' JSON Schemas, without what only costs a model tokens or trips a client."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

Schema = dict[str, Any]


def input_schema(call: type[BaseModel]) -> Schema:
    schema = call.model_json_schema(schema_generator=_Lean)
    del schema["description"]  # it is the tool's
    return schema


def output_schema(reply: type[BaseModel]) -> Schema:
    return reply.model_json_schema(schema_generator=_Lean, mode="serialization")


class _Lean(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> Schema:
        found = super().model_schema(schema)
        found.pop("title", None)
        if "description" in found:
            found["description"] = " ".join(found["description"].split())
        for field in found.get("properties", {}).values():
            if not field.get("default", True):  # empty, as one would guess
                del field["default"]
        return found

    def tagged_union_schema(self, schema: Any) -> Schema:
        """Without a type, some clients send the object as text. Not all know `discriminator`."""
        return {"type": "object", "anyOf": super().tagged_union_schema(schema)["oneOf"]}
