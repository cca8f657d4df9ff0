"""Words a write from its validated arguments, for a skill that has no wording of its own."""

import re
from typing import Any

from babel.dates import format_date

from onereply.skills.constraints import read_moment
from onereply.skills.skill import Proposal, SkillRun

_MARKUP = re.compile(r"[\\`*\[\]<>]")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def propose(run: SkillRun) -> Proposal:
    """Every argument is shown: those that the skill's `summary` leaves out are listed under it."""
    spec = run.spec
    shown = {name: _shown(value, run) for name, value in run.arguments.items() if value is not None}
    if spec.summary:
        title = _PLACEHOLDER.sub(lambda match: shown.get(match[1], "–"), spec.summary)
        shown = {name: value for name, value in shown.items() if f"{{{name}}}" not in spec.summary}
    else:
        title = _label(spec.label).capitalize()
    properties = spec.parameters.get("properties", {})
    lines = [f"- {_title(properties.get(name)) or _label(name)}: {value}" for name, value in shown.items()]
    return Proposal("\n".join([title, *lines]), run.arguments)


def _title(schema: Any) -> str | None:
    return schema.get("title") if isinstance(schema, dict) else None


def _label(name: str) -> str:
    return _as_text(name.replace("_", " "))


def _as_text(value: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(value.split()))


def _shown(value: Any, run: SkillRun) -> str:
    if isinstance(value, list):
        return "; ".join(_shown(item, run) for item in value)
    if isinstance(value, dict):
        return ", ".join(f"{_label(name)} {_shown(item, run)}" for name, item in value.items())
    if isinstance(value, bool):
        return "✓" if value else "✗"
    day, clock = read_moment(value, run.now)
    if day is None:
        return _as_text(str(value))
    words = format_date(day, "full", locale=run.language.replace("-", "_"))
    return f"{words}, {clock:%H:%M}" if clock else words
