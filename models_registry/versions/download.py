"""A version as one file that can be used without VA."""

import io
import json
import zipfile
from typing import Any

from labeling import storage
from labeling.review.models import Revision
from models_registry.versions.models import Version


def archive(*, version: Version, description: dict[str, Any]) -> io.BytesIO:
    revisions = Revision.objects.filter(pk__in=version.revisions).order_by("pk")
    labels = [
        {"revision": pk, "video": video, **content}
        for pk, video, content in revisions.values_list("pk", "video", "content")
    ]
    record = description | {"name": version.deployment.name, "settings": version.settings, "labels": labels}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("version.json", json.dumps(record, indent=1))
        bundle.writestr("weights.safetensors", storage.get(version.weights_key))
    file.seek(0)
    return file
