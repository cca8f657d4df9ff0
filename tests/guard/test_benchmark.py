"""The check keeps its accuracy on the public data."""

import json
import random

import pytest

from benchmarks.grounding import READERS, measure


@pytest.mark.parametrize(
    ("file", "shape", "caught", "false_blocks"),
    [("sgd/dialogues.json", "sgd", 0.99, 0.02), ("tau/airline.json", "tau", 0.95, 0.12)],
)
def test_accuracy(shared_data, file, shape, caught, false_blocks):
    figures = measure(READERS[shape](json.loads((shared_data / file).read_bytes()), random.Random(0)))
    assert figures["caught"] >= caught
    assert figures["false_blocks"] <= false_blocks
