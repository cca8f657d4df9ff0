"""What a prepared model's folder says of itself. The graph and `tokenizer.json` lie beside it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

# Raise it when the conversion changes its output: models are then converted, and texts indexed, anew.
FORMAT = 1
_FILE = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    name: str
    """Stored with each vector. It ends in a hash of the weights."""
    graph: str
    pooling: Literal["mean", "cls"]
    max_tokens: int

    @classmethod
    def of(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / _FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(asdict(self)))
