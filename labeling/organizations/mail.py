"""Mail is optional: whatever it carries is also a link that can be copied."""

import logging

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)


def is_available() -> bool:
    # Links in mail use the configured address: a request's Host header could be anyone's.
    return bool(settings.VA_EMAIL_URL and settings.VA_PUBLIC_URL)


def send_link(*, to: str, subject: str, text: str, path: str) -> bool:
    """Whether the mail server took it."""
    if not is_available():
        return False
    try:
        send_mail(subject, f"{text}\n\n{settings.VA_PUBLIC_URL.rstrip('/')}{path}\n", None, [to])
    except OSError as error:
        logger.error("Mail could not be sent: %s", error)
        return False
    return True
