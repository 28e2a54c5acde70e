"""JSON Schemas, made from the host tables and the message types. `make schemas` writes them."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from hook_lsp.base.shapes import URL_PATTERN, Field, Shape
from hook_lsp.base.wire import Json
from hook_lsp.config.layouts import file_shape
from hook_lsp.config.test_format import keys
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.manifests import FILES, manifests_of
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Key, ManifestKind
from hook_lsp.runtime.handlers.agent import MODEL_ANSWER, TOOL_ANSWER
from hook_lsp.runtime.ports import Prompt
from hook_lsp.service import messages
from hook_lsp.service.methods import Methods
from hook_lsp.service.params import WIRE
from hook_lsp.service.service import REQUESTS
from hook_lsp.syntax.json.parser import parse_json

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_UNKNOWN_KEY = {"unknown": True}
_FROM_SERVER = {
    "hooks/didStart": messages.RunNotice,
    "hooks/didFinish": messages.RunNotice,
    "hooks/rewake": messages.Rewake,
    "hooks/evaluate": messages.Evaluate,
    "hooks/permission": Prompt,
}


def generate() -> dict[str, str]:
    """Each file's text, by its path below schemas/."""
    schemas = dict(_messages())
    schemas["hook-tests"] = _test_file()
    for host in HOSTS.values():
        schemas[f"{host.name}/config"] = _config(host)
        for kind, name in FILES.get(host, {}).items():
            schemas[f"{host.name}/{Path(name).stem}"] = _manifest(host, kind)
        schemas[f"{host.name}/tools"] = {
            "$defs": {n: {"description": t.doc, **_shape(t.input)} for n, t in host.tools.items()}
        }
        for event in host.events.values():
            for side, shape in (("input", event.input_shape), ("output", event.output_shape)):
                schemas[f"{host.name}/{event.name}.{side}"] = {"description": event.doc, **_shape(shape)}
            if host.output_fault(event, _UNKNOWN_KEY):
                _close(schemas[f"{host.name}/{event.name}.output"])
    return {
        f"{name}.json": json.dumps(
            {"$schema": _DIALECT, **schema, "title": name}, indent=2, ensure_ascii=False
        )
        + "\n"
        for name, schema in schemas.items()
    }


def _close(schema: Json) -> None:
    """Forbids the keys that it does not name, also in the objects inside."""
    if "properties" in schema:
        schema["additionalProperties"] = False
        for each in schema["properties"].values():
            _close(each)


def _config(host: Host) -> Json:
    schema = _shape(file_shape(host, Scope.PROJECT))
    if any(host.rejections(parse_json(json.dumps(_UNKNOWN_KEY)))):
        schema["additionalProperties"] = False
    events = schema["properties"]["hooks"]
    # Most events take the same handlers, so each distinct one is written once.
    handlers: list[Json] = []
    for event in events["properties"].values():
        entry = event["items"]
        holders = (each["properties"] for each in entry.get("oneOf", [entry]))
        for variant in (x for each in holders if "hooks" in each for x in each["hooks"]["items"]["oneOf"]):
            handlers += [] if variant in handlers else [dict(variant)]
            index = handlers.index(variant)
            variant.clear()
            variant["$ref"] = f"#/$defs/handler{index}"
    events["properties"] |= {
        name: {"description": "Accepted, and never fired."} for name in host.dormant_events
    }
    return {**schema, "$defs": {f"handler{index}": each for index, each in enumerate(handlers)}}


def _manifest(host: Host, kind: ManifestKind) -> Json:
    tables, events = manifests_of(host), {"type": "object", "$ref": "config.json#/properties/hooks"}
    plugin = _shape(tables.manifest if kind == "manifest" else tables.entry)
    hooks = plugin["properties"][tables.key(Key.HOOKS)]
    if kind == "manifest":
        forms = [events, {"type": "string"}]
        hooks["anyOf"] = [*forms, {"type": "array", "items": {"anyOf": forms}}]
        return plugin
    hooks |= events
    catalogue = _shape(tables.catalogue)
    catalogue["properties"][tables.key(Key.ENTRIES)]["items"] = plugin
    return catalogue


def _test_file() -> Json:
    schema: Json = _shape(keys.FILE) | {"additionalProperties": False}
    schema["properties"]["version"]["const"] = keys.VERSION
    schema["properties"]["hosts"]["minItems"] = 1
    test = schema["properties"]["test"]["items"]
    for name in (*keys.SUBJECTS, "reason", "context"):
        field = test["properties"][name]
        field["minLength"] = 1
        if "items" in field:
            field["minItems"] = field["items"]["minLength"] = 1

    def given(names: Iterable[str]) -> list[Json]:
        return [{"required": [name]} for name in names]

    test |= {
        "additionalProperties": False,
        "oneOf": given(keys.SUBJECTS),
        "anyOf": given(keys.CHECKS),
        "dependentSchemas": {key: {"anyOf": given(kinds)} for key, kinds in keys.ONLY_WITH.items()},
    }
    return schema


def _shape(shape: Shape) -> Json:
    if shape.tag:
        variants = {name: _shape(variant) for name, variant in shape.variants.items()}
        for name, variant in variants.items():
            variant["properties"][shape.tag] = {
                "const": name,
                "description": shape.by_name[shape.tag].shape.choices[name],
            }
            if not shape.by_name[shape.tag].required and name != shape.by_name[shape.tag].default:
                variant["required"] = [shape.tag, *variant.get("required", ())]
        return {"oneOf": list(variants.values())}
    parts = {
        "type": "integer" if shape.whole else shape.kinds[0] if len(shape.kinds) == 1 else list(shape.kinds),
        "examples" if shape.open else "enum": list(shape.choices),
        "const": shape.only,
        "pattern": shape.url and URL_PATTERN,
        "properties": {each.name: _field(each) for each in shape.fields},
        "required": [each.name for each in shape.fields if each.required],
        "items" if "array" in shape.kinds else "additionalProperties": shape.items and _shape(shape.items),
    }
    return {key: value for key, value in parts.items() if value} | (
        {"exclusiveMinimum": 0} if shape.positive else {"minimum": 0} if shape.whole else {}
    )


def _field(field: Field) -> Json:
    default = {} if field.default is None or field.required else {"default": field.default}
    return {"description": field.doc, **_shape(field.shape), **default}


def _messages() -> Iterator[tuple[str, Json]]:
    for name, method in REQUESTS.items():
        hints = get_type_hints(getattr(Methods, method))
        yield f"{name}.params", hints["params"].model_json_schema()
        yield f"{name}.result", _result(hints["return"])
    for name, params in _FROM_SERVER.items():
        yield f"{name}.params", _result(params)
    yield "hooks/evaluate.result", {"anyOf": [_shape(MODEL_ANSWER), _shape(TOOL_ANSWER)]}


def _result(kind: Any) -> Json:
    # Only inside another type does a plain dataclass take on a config.
    adapter: TypeAdapter[Any] = TypeAdapter(
        list[kind], config={**WIRE, "json_schema_serialization_defaults_required": True}
    )
    schema = adapter.json_schema(mode="serialization")
    return {**schema["items"], **({"$defs": schema["$defs"]} if "$defs" in schema else {})}


if __name__ == "__main__":
    for relative, text in generate().items():
        path = Path(sys.argv[1], relative)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
