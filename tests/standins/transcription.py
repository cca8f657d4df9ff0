"""OpenAI's `POST /audio/transcriptions`."""

import asyncio

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

_ENDINGS = ("flac", "m4a", "mp3", "mp4", "mpeg", "mpga", "oga", "ogg", "wav", "webm")


class TranscriptionStandin:
    """Answers with `text`, or with the error `status`, once `gate` is set."""

    key = "transcription-key"

    def __init__(self):
        self.text, self.status, self.requests = "How much is a haircut?", 200, []
        self.gate = asyncio.Event()
        self.gate.set()
        self.app = FastAPI()
        self.app.post("/audio/transcriptions")(self._transcribe)

    async def _transcribe(self, request: Request):
        if request.headers.get("authorization") != f"Bearer {self.key}":
            return _error(401, "Incorrect API key provided.")
        async with request.form() as form:
            if not form.get("model") or form["file"].filename.rpartition(".")[2] not in _ENDINGS:
                return _error(400, "Invalid file format.")
            if len(form.get("language", "en")) != 2:
                return _error(400, "Language must be in ISO-639-1 format.")
            self.requests.append({"language": form.get("language"), "data": await form["file"].read()})
        await self.gate.wait()
        return {"text": self.text} if self.status == 200 else _error(self.status, "Something went wrong.")


def _error(status, message):
    return JSONResponse({"error": {"message": message}}, status, headers={"retry-after-ms": "1"})
