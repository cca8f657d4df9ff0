"""What a worker's or a server's process runs. It is forked from one that has imported all this already."""

import gc
import importlib
import os
import pkgutil
import sys
from pathlib import Path

from benchmarks.chaos.sabotage import SABOTAGE
from starter.api import routes
from starter.cli.app import main

_SLOW_TO_IMPORT = ["worker", "starter.api.app", "alembic.command", "onereply.providers.anthropic"]
for _name in [
    *_SLOW_TO_IMPORT,
    *(m.name for m in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")),
]:
    importlib.import_module(_name)
gc.freeze()


def command(arguments: list[str], variables: dict[str, str], log: Path, sabotage: str | None) -> None:
    """`onereply ARGUMENTS`, with no settings but these."""
    for name in [name for name in os.environ if name.startswith(("ONEREPLY_", "TEMPORAL_"))]:
        del os.environ[name]
    os.environ.update(variables)
    with log.open("a") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    if sabotage:
        SABOTAGE[sabotage]()
    sys.argv[1:] = arguments
    main()
