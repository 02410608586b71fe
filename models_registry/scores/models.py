from django.db import models

from labeling.organizations.models import TenantModel, tenant_constraints
from models_registry.versions.models import Version

BLOCK_SCORES = 16_384


class ScoreBlock(TenantModel):
    """A version's scores for BLOCK_SCORES consecutive ordinals, as little-endian float32. Only ever appended to."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="+", db_index=False)
    number = models.IntegerField()
    scores = models.BinaryField()

    class Meta:
        constraints = tenant_constraints(models.UniqueConstraint("version", "number", name="one_block"))
