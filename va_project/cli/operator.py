"""Commands for whoever runs the server. They use its database directly."""

import json
import os

import django
from django.conf import settings
from django.db import OperationalError

from va_project.cli.client import Failure
from va_project.home import client_file


def reset_link(email: str) -> str:
    os.environ["DJANGO_SETTINGS_MODULE"] = "va_project.settings"
    django.setup()
    from labeling.organizations import passwords
    from labeling.organizations.models import User

    try:
        user = User.objects.get(email=email.lower())
    except User.DoesNotExist:
        raise Failure(f"No account has the address {email}.") from None
    except OperationalError as error:
        raise Failure(f"The database is not answering. Is `va up` running? ({error})") from error
    local = json.loads(client_file().read_text())["url"] if client_file().exists() else ""
    return (settings.VA_PUBLIC_URL or local).rstrip("/") + passwords.reset_path(user)
