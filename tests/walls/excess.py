"""Requests past each limit, and a real server that has little memory to spare."""

import base64
import io
import json
import resource
import zipfile
from contextlib import contextmanager
from functools import partial

import httpx
import psutil

from tests.cli.shell import Shell

SPARE_BYTES = 400_000_000
T = "/v1/tenants/limits"
MESSAGES = f"{T}/agents/a/channels/debug/conversations/c/messages"
DRAFT, DOCUMENT = f"{T}/agents/a/draft", f"{T}/knowledge/faq/documents/a"
_MB = 1_000_000


@contextmanager
def capped_server(folder):
    """A client with the admin key, and the server's process."""
    with Shell(folder) as shell:
        process = psutil.Process(shell.up("--no-worker").pid)
        key = (folder / ".onereply" / "admin.key").read_text()
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        with httpx.Client(base_url=shell.stack["url"], headers=headers, timeout=120) as http:
            http.put(T, json={}).raise_for_status()
            http.put(DRAFT, json={"persona": "p"}).raise_for_status()
            cap = process.memory_info().data + SPARE_BYTES
            process.rlimit(resource.RLIMIT_DATA, (cap, cap))
            yield http, process


def _json(**body):
    return lambda: json.dumps(body).encode()


def _skill(parameters):
    return _json(
        persona="p", skills=[{"name": "s", "parameters": parameters, "http": {"url": "http://s.invalid"}}]
    )


def _chunked():
    return (bytes(_MB) for _ in range(40))


def _file(size):
    data = base64.b64encode(bytes(size)).decode()
    return json.dumps({"attachments": [{"media_type": "image/png", "data": data}]}).encode()


def _zipped(parts, size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(parts):
            archive.writestr(f"word/document{number or ''}.xml", bytes(size))
    return file.getvalue()


_ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
_PLACE = {"media_type": "application/geo+json", "lat": 1, "lng": 1}

# The method, the path, what makes the body, and the words in which the refusal names the limit.
EXCESS = {
    "a body": ("PUT", DRAFT, partial(bytes, 3 * _MB), "2 MB"),
    "a body of no stated length": ("POST", MESSAGES, _chunked, "30 MB"),
    "a webhook": ("POST", "/webhooks/whatsapp", partial(bytes, 5 * _MB), "4 MB"),
    "nested JSON": ("PUT", DRAFT, lambda: b"[" * 5000, "64 deep"),
    "nested JSON behind a mark": ("PUT", DRAFT, lambda: b"\xef\xbb\xbf" + b"[" * 5000, "64 deep"),
    "nested JSON under a document's path": (
        "POST",
        MESSAGES.replace("/c/", "/c/knowledge/"),
        lambda: b"[" * 5000,
        "64 deep",
    ),
    "nested JSON in a webhook": ("POST", "/webhooks/whatsapp", lambda: b'{"a":' * 5000, "64 deep"),
    "JSON in UTF-16": ("PUT", DRAFT, lambda: "{}".encode("utf-16"), "UTF-8"),
    "many numbers": ("POST", MESSAGES, lambda: b"[" + b"1," * 14 * _MB + b"1]", "200000 values"),
    "many strings": ("POST", MESSAGES, lambda: b"[" + b'"",' * 9 * _MB + b"1]", "200000 values"),
    "many objects": ("POST", MESSAGES, lambda: b"[" + b"{}," * 9 * _MB + b"1]", "200000 values"),
    "a text": ("POST", MESSAGES, _json(text="a" * 8193), "8192"),
    "an id": ("POST", MESSAGES, _json(text="a", id="a" * 257), "256"),
    "attachments": ("POST", MESSAGES, _json(attachments=[_PLACE] * 11), "10"),
    "an attachment": ("POST", MESSAGES, partial(_file, 21 * _MB), "20 MB"),
    "a page": ("GET", f"{T}/tickets?limit=1001", bytes, "1000"),
    "a vast price": ("PUT", T, _json(prices={"m": {"input": "1e999990", "output": 1}}), "1000000000"),
    "a minute budget": ("PUT", T, _json(budget={"monthly_cost": "1e-999990"}), "30 decimal places"),
    "a persona": ("PUT", DRAFT, _json(persona="a" * 32_001), "32000"),
    "skills": ("PUT", DRAFT, _json(persona="p", skills=[{"use": f"s{n}"} for n in range(501)]), "500"),
    "a schema": ("PUT", DRAFT, _skill({"description": "a" * 32_000}), "32000"),
    "a pattern": ("PUT", DRAFT, _skill({"properties": {"a": {"pattern": "((a{999}){999}){999}"}}}), "regex"),
    "YAML aliases": ("POST", "/console/document", _json(text=_ALIASES), "100,000 values"),
    "nested YAML": ("POST", "/console/document", _json(text="a: " + "[" * 400_000), "64 levels"),
    "a document": ("PUT", f"{DOCUMENT}.txt", lambda: b"a" * 27 * _MB, "25 MB"),
    "a zip's size": ("PUT", f"{DOCUMENT}.docx", partial(_zipped, 1, 110 * _MB), "100 MB"),
    "a zip's parts": ("PUT", f"{DOCUMENT}.docx", partial(_zipped, 5001, 1), "5,000"),
    "rows": ("PUT", f"{DOCUMENT}.csv", lambda: b"a,1\n" * 100_005, "100,000"),
    "columns": ("PUT", f"{DOCUMENT}.csv", lambda: b"a," * 300, "256"),
    "nested HTML": ("PUT", f"{DOCUMENT}.html", lambda: b"<p>a</p>" + b"<div>" * 5000 + b"b", "nested"),
}
