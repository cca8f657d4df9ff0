"""Media through the whole product: from the API to the model's request and the reply."""

import base64
import contextlib

import pytest
from pydantic import SecretStr

from onereply.media.files import keep
from tests.harness import eventually, open_site, own_stack, text_of
from tests.media.samples import picture, spoken
from tests.standins.server import serve
from tests.standins.transcription import TranscriptionStandin

TEXT_PLEASE = "Could you type that?"


def attached(data, media_type, **fields):
    return [{"media_type": media_type, "data": base64.b64encode(data).decode(), **fields}]


@pytest.fixture
def site_with(settings, temporal, tmp_path):
    @contextlib.asynccontextmanager
    async def opened(**changes):
        async with (
            own_stack(settings, temporal, tmp_path, **changes) as stack,
            open_site(stack.url, settings.admin_secret()) as site,
        ):
            await site.publish(texts={"text_please": TEXT_PLEASE})
            yield site

    return opened


async def test_a_spoken_note_is_transcribed_by_whisper_and_answered(site_with):
    pytest.importorskip("faster_whisper", reason="install the extra `whisper`")
    note = attached(spoken("Are you open on Saturday?"), "audio/ogg; codecs=opus")
    async with site_with(transcription_model="openai/whisper-tiny") as site:
        site.model.script("Yes, do come by.")
        assert await site.chat().say("", attachments=note) == "Yes, do come by."
        assert "open on saturday" in text_of(site.model.requests[0]["messages"]).lower()


async def test_the_turn_waits_for_a_slow_transcript_and_asks_for_text_when_it_fails(site_with):
    service = TranscriptionStandin()
    async with (
        serve(service.app) as url,
        site_with(transcription_url=url, transcription_key=SecretStr(service.key)) as site,
    ):
        chat = site.chat()
        site.model.script("Which kind?")
        service.gate.clear()
        await chat.send("", attachments=attached(b"OggS", "audio/ogg"))
        await eventually(lambda: service.requests)
        assert not site.model.requests
        service.gate.set()
        await chat.turns(1)
        assert service.text in text_of(site.model.requests[0])

        service.status = 500
        assert await chat.say("", attachments=attached(b"OggS 2", "audio/ogg")) == TEXT_PLEASE
        assert [message["text"] for message in await chat.messages("agent")] == ["Which kind?", TEXT_PLEASE]


async def test_a_kind_that_is_off_gets_a_request_for_text(site):
    await site.publish(inputs=["audio"], texts={"text_please": TEXT_PLEASE})
    assert await site.chat().say("", attachments=attached(picture(), "image/png")) == TEXT_PLEASE
    assert not site.model.requests


async def test_the_model_gets_a_picture_and_later_only_its_description(site):
    await site.publish()
    site.model.script("A red swatch.", "We can match it.", "You are welcome.")
    chat = site.chat()
    assert await chat.say("This colour?", attachments=attached(picture(), "image/png")) == "We can match it."
    await chat.say("Thanks")
    _, turn, later = (text_of(request["messages"]) for request in site.model.requests)
    assert all(part in turn for part in ("This colour?", "A red swatch.", '"image/png"'))
    assert "A red swatch." in later
    assert base64.b64encode(picture()).decode() not in later


@pytest.mark.parametrize(
    ("claimed", "served", "disposition"),
    [
        ("image/png", "image/png", "inline"),
        ("text/html", "application/octet-stream", "attachment"),
        ("image/svg+xml", "application/octet-stream", "attachment"),
    ],
)
async def test_staff_get_the_bytes_but_never_as_a_page(site, runtime, claimed, served, disposition):
    kept = await keep(runtime, site.chat().ref, "c1", b"<script>1</script>", claimed, 'a"\r\nb.html')
    response = await site.http.get(f"{site.path}/media/{kept.media}")
    assert (response.content, response.headers["content-type"]) == (b"<script>1</script>", served)
    assert response.headers["content-disposition"] == f"{disposition}; filename*=UTF-8''a%22%0D%0Ab.html"
    assert response.headers["x-content-type-options"] == "nosniff"
    await site.http.put(f"{site.path}-other", json={})
    assert (await site.http.get(f"{site.path}-other/media/{kept.media}")).status_code == 404
