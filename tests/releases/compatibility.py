"""What a program written against one OpenAPI document would find broken in a later one."""

_CEILINGS = ("maximum", "maxLength", "maxItems", "exclusiveMaximum")
_FLOORS = ("minimum", "minLength", "minItems", "exclusiveMinimum")


def breaks(old, new):
    return list(_Comparison(old, new).operations())


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def operations(self):
        for path, methods in self.old["paths"].items():
            for method, was in methods.items():
                where, now = f"{method.upper()} {path}", self.new["paths"].get(path, {}).get(method)
                if now is None:
                    yield f"{where} is gone"
                    continue
                yield from self.schemas(_parameters(was), _parameters(now), where, sent=True)
                yield from self.schemas(
                    _body(was.get("requestBody")), _body(now.get("requestBody")), where, sent=True
                )
                for status, answer in was["responses"].items():
                    if status not in now["responses"]:
                        yield f"{where} no longer answers {status}"
                    else:
                        yield from self.schemas(
                            _body(answer), _body(now["responses"][status]), where, sent=False
                        )

    def schemas(self, was, now, where, sent, within=()):
        """`sent` is for what the program sends, which may only widen. What it receives may only gain keys."""
        if (name := was.get("$ref")) in within:
            return
        within = (*within, name) if name else within
        was, now = _resolved(was, self.old), _resolved(now, self.new)
        if "anyOf" in was or "anyOf" in now:
            for option in was.get("anyOf", [was]):
                tries = [
                    list(self.schemas(option, one, where, sent, within)) for one in now.get("anyOf", [now])
                ]
                yield from min(tries, key=len)
            return
        if "type" in was and was["type"] != now.get("type", was["type"]):
            yield f"{where} is no longer a {was['type']}"
        if sent:
            yield from _narrowed(was, now, where)
        for key, value in was.get("properties", {}).items():
            if key not in now.get("properties", {}):
                yield f"{where} has lost {key}"
            else:
                yield from self.schemas(value, now["properties"][key], f"{where}.{key}", sent, within)
        if "items" in was:
            yield from self.schemas(was["items"], now.get("items", {}), f"{where}[]", sent, within)


def _narrowed(was, now, where):
    for key in set(now.get("required", [])) - set(was.get("required", [])):
        yield f"{where} now requires {key}"
    if "enum" in now and not set(was.get("enum", [None])) <= set(now["enum"]):
        yield f"{where} takes fewer values"
    for limits, sign in ((_CEILINGS, 1), (_FLOORS, -1)):
        for limit in limits:
            if limit in now and (limit not in was or sign * now[limit] < sign * was[limit]):
                yield f"{where} has a tighter {limit}"


def _resolved(schema, document):
    return document["components"]["schemas"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema


def _body(holder):
    return (holder or {}).get("content", {}).get("application/json", {}).get("schema", {})


def _parameters(operation):
    listed = operation.get("parameters", [])
    return {
        "properties": {one["name"]: one["schema"] for one in listed},
        "required": [one["name"] for one in listed if one.get("required")],
    }
