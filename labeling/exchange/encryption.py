"""Secrets that VA has to use again, encrypted with a key derived from VA_SECRET_KEY."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


class SecretUnreadable(Exception):
    pass


def _cipher() -> Fernet:
    key = salted_hmac("labeling.exchange.encryption", "key", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def encrypt(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode()


def decrypt(encrypted: str) -> str:
    try:
        return _cipher().decrypt(encrypted).decode()
    except InvalidToken:
        raise SecretUnreadable(
            "The stored secret cannot be read, since the server's VA_SECRET_KEY has changed. Replace the secret."
        ) from None
