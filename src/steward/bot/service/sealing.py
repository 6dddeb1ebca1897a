"""Encrypts the questions and results that the service keeps, so a database dump shows none."""

import base64
import hmac
import zlib
from typing import TypeVar

from cryptography.fernet import Fernet, InvalidToken
from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)


class Sealer:
    def __init__(self, secret: bytes) -> None:
        # A key of its own. The label is not UTF-8, so no masked value hashes to the same key.
        key = hmac.digest(secret, b"\xffsteward.service.sealing", "sha512")[32:]
        self._fernet = Fernet(base64.urlsafe_b64encode(key))

    def seal(self, value: BaseModel) -> bytes:
        return self._fernet.encrypt(zlib.compress(value.model_dump_json().encode(), 1))

    def fits(self, sealed: bytes) -> bool:
        """Whether it was sealed under this key. Only its signature is checked."""
        try:
            self._fernet.extract_timestamp(sealed)
        except InvalidToken:
            return False
        return True

    def open(self, kind: type[M], sealed: bytes) -> M | None:
        """None if it was sealed under another key."""
        try:
            return kind.model_validate_json(zlib.decompress(self._fernet.decrypt(sealed)))
        except InvalidToken:
            return None
