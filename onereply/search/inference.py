"""Run as a program: the local embedding model, serving the process that started it.

It lives apart because loading the tokenizer holds Python's lock for a second, which would stop every turn in
a worker. Each socket carries a line of JSON texts in and a line of base64 vectors out. When the sockets
close, as they do however the worker ends, so does this process.
"""

import base64
import json
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer

from onereply.search.manifest import Manifest


class Model:
    def __init__(self, folder: Path) -> None:
        manifest = Manifest.of(folder)
        self._pooling = manifest.pooling
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(manifest.max_tokens)
        options = onnxruntime.SessionOptions()
        # More threads spin while they wait, which takes the processor from the turns.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / manifest.graph, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def vector(self, text: str) -> NDArray[np.float32]:
        # One run for each text: a run shares its int8 scales, so a vector would depend on its neighbours.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        if states.ndim == 1:  # The graph has pooled them itself.
            return np.asarray(states, np.float32)
        return np.asarray(states[0] if self._pooling == "cls" else states.mean(axis=0), np.float32)

    def serve(self, descriptor: int) -> None:
        with (
            socket.socket(fileno=descriptor) as link,
            link.makefile("rb") as lines,
            suppress(ConnectionError),
        ):
            for line in lines:
                vectors = np.stack([self.vector(text) for text in json.loads(line)])
                link.sendall(base64.b64encode(vectors.tobytes()) + b"\n")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the worker too, which finishes its turns.
    with ThreadPoolExecutor(len(sys.argv[2:])) as threads:
        list(threads.map(Model(Path(sys.argv[1])).serve, map(int, sys.argv[2:])))
