"""JSON Schema for a skill's arguments."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from onereply.errors import place

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator

MAX_SCHEMA_BYTES = 32_000


def checked_schema(schema: dict[str, Any]) -> dict[str, Any]:
    try:
        text = json.dumps(schema)
    except TypeError:
        raise ValueError("a schema holds only JSON values; put dates in quotes") from None
    if len(text) > MAX_SCHEMA_BYTES:
        raise ValueError(f"a schema holds at most {MAX_SCHEMA_BYTES} bytes")
    if schema.get("type", "object") != "object":
        raise ValueError("the schema's `type` must be `object`")
    _validator(text)
    return {"type": "object", **schema}


@lru_cache(maxsize=2048)
def _validator(text: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator, FormatChecker, SchemaError
    from referencing import Registry

    schema = json.loads(text)
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"not a JSON Schema at {place(tuple(error.path))}: {error.message[:200]}") from None
    # An empty registry keeps a `$ref` from fetching an address.
    return Draft202012Validator(schema, registry=Registry(), format_checker=FormatChecker(["date", "email"]))


def schema_fault(schema: dict[str, Any], arguments: dict[str, Any]) -> str | None:
    """What is wrong with the arguments, in words for the model."""
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    try:
        error = best_match(_validator(json.dumps(schema)).iter_errors(arguments))
    except (Unresolvable, RecursionError):
        return "the skill's schema has a `$ref` that cannot be resolved"
    return error and f"{place(tuple(error.absolute_path)) or 'arguments'}: {error.message[:300]}"
