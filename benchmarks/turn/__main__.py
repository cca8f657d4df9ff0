"""python -m benchmarks.turn [compare | realistic | scale]. The last line is JSON."""

import argparse
import json

import uvloop

from benchmarks.turn.compare import compare
from benchmarks.turn.realistic import realistic
from benchmarks.turn.scale import scale

parser = argparse.ArgumentParser(prog="python -m benchmarks.turn", description=__doc__)
parser.set_defaults(run=compare, rounds=3)
runs = parser.add_subparsers()
for run, options in {
    compare: {"rounds": 3},
    realistic: {"rate": 8.0, "seconds": 40.0, "model_ms": 600.0, "skill_ms": 150.0},
    scale: {"conversations": 10_000, "stored_turns": 100_000},
}.items():
    command = runs.add_parser(run.__name__)
    command.set_defaults(run=run)
    for name, default in options.items():
        command.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)

given = vars(parser.parse_args())
run = given.pop("run")
if run is not compare:
    del given["rounds"]
print(json.dumps(uvloop.run(run(**given))))
