import io
import shutil
import subprocess

import pytest
from PIL import Image


def picture(size=(40, 30), kind="PNG", **options):
    Image.new("RGB", size, "red").save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def _run(*command, data=None):
    if not shutil.which(command[0]):
        pytest.skip("install espeak-ng and opus-tools")
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def spoken(text):
    """A voice note as WhatsApp sends one: Opus in OGG."""
    wav = _run("espeak-ng", "-v", "en-us", "-s", "140", "--stdout", text)
    return _run("opusenc", "--quiet", "--ignorelength", "-", "-", data=wav)


def silence(seconds):
    raw = ("--raw", "--raw-rate", "8000", "--raw-chan", "1")
    return _run("opusenc", "--quiet", "--comp", "0", *raw, "-", "-", data=bytes(16000 * seconds))
