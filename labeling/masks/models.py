from django.contrib.postgres.fields import ArrayField
from django.db import models

from labeling.catalog.models import Video
from labeling.masks.state import MaskState
from labeling.organizations.models import tenant_constraints
from labeling.review.models import Annotation
from labeling.tracks.models import ObjectClass, Track


class Mask(Annotation):
    """One object's pixels on one frame. The revision holds it; the columns repeat what finds and lists it."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="masks", db_index=False)
    key = models.CharField(help_text="Made by the client, so that a repeated write finds its mask.")
    frame = models.IntegerField()
    object_class = models.ForeignKey(ObjectClass, models.CASCADE, related_name="masks")
    track = models.ForeignKey(Track, models.SET_NULL, null=True, related_name="masks")
    box = ArrayField(models.IntegerField(), help_text="x, y, width, height.")
    area = models.IntegerField(help_text="Pixels.")
    deleted = models.BooleanField(default=False)

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("video", "key", name="one_mask_a_key"))
        indexes = [models.Index(fields=["video", "frame"])]

    @property
    def subject(self) -> str:
        return f"mask:{self.video_id}:{self.key}"

    @property
    def state(self) -> MaskState:
        return MaskState.from_content(self.revision.content)
