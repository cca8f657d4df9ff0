"""Runs the `onereply` command as a user does: as a process, in a folder of their own."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

PROGRAM = [sys.executable, "-P", "-m", "starter.cli"]
ANY_PORTS = ["--port", "0", "--temporal-port", "0", "--ui-port", "0"]
_KEPT = ("ONEREPLY_TEMPORAL_CLI", "ONEREPLY_CACHE")


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


class Shell(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.log = folder, folder / "up.log"
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name in _KEPT or not name.startswith(("ONEREPLY_", "TEMPORAL_"))
        } | {"ONEREPLY_EMBEDDING_MODEL": "off", "PYTHONDONTWRITEBYTECODE": ""}

    def run(self, *arguments, stdin="", status=0, **variables):
        done = subprocess.run(
            [*PROGRAM, *arguments],
            cwd=self.folder,
            env=self.environment | variables,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def error(self, *arguments, **variables):
        """The one line with which the command fails."""
        [line] = self.run(*arguments, status=1, **variables).stderr.splitlines()
        assert line.startswith("error: ")
        return line

    def start(self, *arguments):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [*PROGRAM, *arguments], cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def up(self, *options):
        self.log.write_text("")
        process = self.start("up", *ANY_PORTS, *options)
        until(lambda: "Model" in self.log.read_text() or process.poll() is not None)
        assert process.poll() is None, self.log.read_text()
        return process

    @property
    def stack(self):
        return json.loads((self.folder / ".onereply" / "stack.json").read_text())
