"""Encryption at rest, under the operator's key."""

import base64
import hashlib
import hmac

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from onereply.errors import OneReplyError


class Vault:
    """Seals with the first key and opens with any, so that a key can be rotated."""

    def __init__(self, keys: list[str]) -> None:
        self._keys = [hashlib.sha256(key.encode()).digest() for key in keys]
        self._fernet = MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in self._keys])

    def seal(self, value: str) -> str:
        return self._fernet.encrypt(value.encode()).decode()

    def open(self, sealed: str) -> str:
        try:
            return self._fernet.decrypt(sealed).decode()
        except InvalidToken:
            raise OneReplyError(
                "A secret was encrypted with another key. Add that key to ONEREPLY_SECRET_KEY.",
                code="wrong_secret_key",
            ) from None

    def sign(self, purpose: str, value: str) -> str:
        return self._signature(self._keys[0], purpose, value)

    def verify(self, purpose: str, value: str, signature: str) -> bool:
        return any(
            hmac.compare_digest(self._signature(key, purpose, value).encode(), signature.encode())
            for key in self._keys
        )

    @staticmethod
    def _signature(key: bytes, purpose: str, value: str) -> str:
        return hmac.new(key, f"{purpose}\n{value}".encode(), hashlib.sha256).hexdigest()
