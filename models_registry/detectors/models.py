"""What a project's detector has found. None of it is an annotation until a person accepts it."""

from django.db import models

from labeling.catalog.models import Project, Video
from labeling.organizations.models import TenantModel, tenant_constraints
from models_registry.versions.models import Version


class Suggestions(TenantModel):
    """What the version that last looked at a frame found on it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    video = models.ForeignKey(Video, models.CASCADE, related_name="+", db_index=False)
    frame = models.IntegerField()
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    found = models.JSONField(help_text="A list of {object_class, box, score, attributes}.")
    # Kept when another version looks, so that nobody has to dismiss the same thing twice.
    dismissed = models.JSONField(default=list, help_text="A list of {object_class, box}.")

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("video", "frame", name="one_look"))
