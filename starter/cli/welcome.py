"""What a server prints once it takes messages."""

import shlex
import shutil
import sys
from pathlib import Path

from onereply.providers.spec import server_default
from onereply.runtime import Runtime
from onereply.settings import Settings
from starter.cli.output import say


async def console_link(rt: Runtime, url: str) -> str:
    return f"{url}/console"


async def welcome(rt: Runtime, url: str, sample_path: str | None) -> None:
    settings, model = rt.settings, server_default(rt.settings)
    offline = "offline planner, no language model (set ANTHROPIC_API_KEY for Claude)"
    rows = {
        "Chat": sample_path and url + sample_path,
        "Console": await console_link(rt, url),
        "Temporal UI": settings.temporal_ui_url,
        "API": f"{url}/docs",
        "Admin key": "in ONEREPLY_ADMIN_KEY" if settings.admin_key else f"in {settings.data / 'admin.key'}",
        "Model": offline if model.provider == "offline" else model.name,
        "Try": sample_path and f'{_command(settings)} "quero marcar pra sábado de manhã"',
    }
    say("OneReply is running. Ctrl-C stops it.", "green")
    for label, value in rows.items():
        if value:
            say(f"  {label:12} {value}")


def _command(settings: Settings) -> str:
    """`onereply chat`, as it must be typed in another terminal in this folder."""
    program = Path(sys.executable).with_name("onereply")
    if shutil.which("onereply") == str(program):
        program = Path("onereply")
    elif program.is_relative_to(Path.cwd()):
        program = program.relative_to(Path.cwd())
    data = [] if settings.data == Settings.model_fields["data"].default else ["--data", str(settings.data)]
    return shlex.join([str(program), "chat", *data])
