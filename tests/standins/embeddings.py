"""An OpenAI-compatible embeddings endpoint. Texts are close when they name the same of a few topics."""

import zlib

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

TOPICS = [("allerg", "alerg", "แพ้"), ("dog", "cachorro", "สุนัข"), ("price", "custa", "ราคา")]


def vector(text, width):
    values = [float(any(word in text.lower() for word in topic)) for topic in TOPICS] + [0.0] * width
    values[len(TOPICS) + zlib.crc32(text.encode()) % width] = 0.3
    return values


class EmbeddingsStandin:
    key = "embeddings-key"

    def __init__(self):
        self.batches, self.down = [], False
        self.app = FastAPI()
        self.app.post("/v1/embeddings")(self._embed)

    @property
    def texts(self):
        return [text for batch in self.batches for text in batch]

    async def _embed(self, request: Request):
        body = await request.json()
        if request.headers.get("authorization") != f"Bearer {self.key}":
            return JSONResponse({"error": {"message": "Incorrect API key provided"}}, 401)
        if not (body.get("model") and 0 < len(body["input"]) <= 2048 and all(body["input"])):
            return JSONResponse({"error": {"message": "'$.input' is invalid"}}, 400)
        self.batches.append(body["input"])
        if self.down:
            return JSONResponse({"error": {"message": "The server is overloaded"}}, 503)
        # Each model has a width of its own, so mixing two fails loudly.
        width = 16 + len(body["model"])
        data = [{"index": n, "embedding": vector(text, width)} for n, text in enumerate(body["input"])]
        return {"object": "list", "model": body["model"], "data": data[::-1]}
