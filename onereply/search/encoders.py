"""What turns texts into vectors: a model in this process, or an OpenAI-compatible endpoint."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx
import numpy as np
from numpy.typing import NDArray

from onereply.search.model import MANIFEST, Manifest
from onereply.settings import Settings

Vectors = NDArray[np.float32]


class LocalEncoder:
    batch = 8

    def __init__(self, folder: Path) -> None:
        """Loading takes seconds: call it in a thread."""
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        self._manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
        self.name = self._manifest.name
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._manifest.max_tokens)
        options = onnxruntime.SessionOptions()
        # More threads spin while they wait, which takes the processor from the turns.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / self._manifest.graph, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._threads = ThreadPoolExecutor(2, "embeddings")

    async def encode(self, texts: list[str]) -> Vectors:
        # One run for each text: int8 scales are shared within a run, so a text's vector would otherwise
        # depend on its neighbours, and padding costs more than a joint run saves.
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, lambda: np.stack([self._vector(text) for text in texts])
        )

    def _vector(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        if states.ndim == 1:  # The graph has pooled them itself.
            return np.asarray(states, np.float32)
        return np.asarray(states[0] if self._manifest.pooling == "cls" else states.mean(axis=0), np.float32)


class RemoteEncoder:
    batch = 64

    def __init__(self, settings: Settings, client: httpx.AsyncClient) -> None:
        self.name, self._client = settings.embedding_model, client
        self._url = (settings.embedding_url or "").rstrip("/").removesuffix("/embeddings") + "/embeddings"
        key = settings.embedding_key
        self._headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}

    async def encode(self, texts: list[str]) -> Vectors:
        body = {"model": self.name, "input": texts, "encoding_format": "float"}
        response = await self._client.post(self._url, json=body, headers=self._headers, timeout=10)
        items: list[Any] = response.raise_for_status().json()["data"]
        by_index = {item["index"]: item["embedding"] for item in items}
        vectors = np.array([by_index[index] for index in range(len(texts))], np.float32)
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise ValueError("The endpoint's answer holds no vectors.")
        return vectors
