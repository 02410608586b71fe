"""What a project's detector has found. None of it is an annotation until a person accepts it."""

from django.db import models

from labeling.catalog.models import Project, Video
from labeling.organizations.models import TenantModel, tenant_constraints
from labeling.tracks.models import ObjectClass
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


class Scan(TenantModel):
    """A version's run over a stored video. A new one replaces it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    video = models.OneToOneField(Video, models.CASCADE, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    interval_s = models.FloatField(help_text="The most between the frames that are looked at.")
    error = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)

    # Where the last segment ended.
    next_frame = models.IntegerField(default=0)
    linker = models.TextField(default="")
    in_view = models.JSONField(default=dict, help_text="The sightings so far, by the linker's object id.")

    @property
    def progress(self) -> float:
        return self.next_frame / (self.video.frame_count or 1)

    @property
    def track_prefix(self) -> str:
        """Of the keys that its tracks get when they are accepted."""
        return f"scan-{self.pk}-"


class FoundTrack(TenantModel):
    """One object that a scan counted."""

    scan = models.ForeignKey(Scan, models.CASCADE, related_name="tracks")
    object_class = models.ForeignKey(ObjectClass, models.CASCADE, related_name="+")
    attributes = models.JSONField()
    sightings = models.JSONField(help_text="Rows of frame, x, y, width and height, by frame.")
    best_frame = models.IntegerField(help_text="The one that shows it most clearly.")
    score = models.FloatField()
