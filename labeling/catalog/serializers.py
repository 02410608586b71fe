from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from labeling import storage
from labeling.api import MAX_PAGE, IdField
from labeling.catalog.models import Clip, Project, Space, Video
from labeling.errors import TooLarge
from labeling.organizations.models import Member, Role
from labeling.organizations.serializers import UserSerializer

MAX_SEARCH_DEPTH = 5000


class LinksToObjects(serializers.Serializer):
    def object_url(self, key: str) -> str | None:
        if "s3" not in self.context:
            self.context["s3"] = storage.public_endpoint(self.context["request"])  # type: ignore[index]
        return storage.signed_url(self.context["s3"], key) if key else None


class ReembeddingSerializer(serializers.ModelSerializer):
    progress = serializers.SerializerMethodField()

    class Meta:
        model = Space
        fields = ["encoder", "progress", "error"]
        read_only_fields = fields

    def get_progress(self, space: Space) -> float:
        return space.embedded / max(1, space.project.next_ordinal)


class ProjectSerializer(serializers.ModelSerializer):
    encoder = serializers.CharField(
        source="space.encoder", required=False, help_text="Changing it starts re-embedding."
    )
    reembedding = ReembeddingSerializer(source="next_space", read_only=True, allow_null=True)
    role = serializers.SerializerMethodField(help_text="Yours, in this project.")
    video_count = serializers.IntegerField(read_only=True)
    clip_count = serializers.IntegerField(read_only=True)
    pending_jobs = serializers.IntegerField(read_only=True)

    class Meta:
        model = Project
        fields = [
            "id",
            "name",
            "solo",
            "retrain_after",
            "encoder",
            "reembedding",
            "role",
            "video_count",
            "clip_count",
            "pending_jobs",
            "created_at",
            "deleted_at",
        ]
        read_only_fields = ["deleted_at"]
        validators: list[Any] = []

    @extend_schema_field(serializers.ChoiceField(Role.choices))
    def get_role(self, project: Project) -> str:
        return self.context["view"].access.role_in(project.pk)

    def validate_encoder(self, name: str) -> str:
        if name not in settings.VA_ENCODERS:
            raise serializers.ValidationError(f"This server allows only {', '.join(settings.VA_ENCODERS)}.")
        return name

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {**attrs.pop("space", {}), **attrs}


class EncodersSerializer(serializers.Serializer):
    encoders = serializers.ListField(child=serializers.CharField(), help_text="The first is the default.")


class ProjectMemberSerializer(serializers.ModelSerializer):
    user = UserSerializer(read_only=True)
    organization_role = serializers.ChoiceField(Role.choices, source="role", read_only=True)
    role = serializers.ChoiceField(
        Role.choices,
        source="role_here",
        allow_null=True,
        help_text="Null: as in the organization. Guest: no access.",
    )

    class Meta:
        model = Member
        fields = ["id", "user", "organization_role", "role"]


class VideoSerializer(LinksToObjects, serializers.ModelSerializer):
    progress = serializers.SerializerMethodField()
    thumbnail_url = serializers.SerializerMethodField()
    play_url = serializers.SerializerMethodField()

    class Meta:
        model = Video
        fields = [
            "id",
            "project",
            "name",
            "status",
            "progress",
            "error",
            "warning",
            "size",
            "width",
            "height",
            "frame_count",
            "duration_s",
            "still",
            "recorded_at",
            "time_zone",
            "clip_count",
            "thumbnail_url",
            "play_url",
            "created_at",
            "deleted_at",
        ]
        read_only_fields = fields

    def get_progress(self, video: Video) -> float:
        return (
            video.frames_analysed / video.frame_count if video.frame_count else float(video.status == "ready")
        )

    def get_thumbnail_url(self, video: Video) -> str | None:
        return (
            None if video.poster_frame is None else self.object_url(video.thumbnail_key(video.poster_frame))
        )

    def get_play_url(self, video: Video) -> str | None:
        return self.object_url(video.playable_key)


class ClipSerializer(LinksToObjects, serializers.ModelSerializer):
    video_id = serializers.IntegerField(read_only=True)
    video = serializers.CharField(source="video.name", read_only=True)
    thumbnail_url = serializers.SerializerMethodField()
    play_url = serializers.SerializerMethodField(
        help_text="The whole video. Null while its playable copy is made."
    )

    class Meta:
        model = Clip
        fields = [
            "id",
            "video_id",
            "video",
            "start_s",
            "end_s",
            "start_frame",
            "end_frame",
            "thumbnail_url",
            "play_url",
        ]
        read_only_fields = fields

    def get_thumbnail_url(self, clip: Clip) -> str | None:
        return (
            None if clip.start_frame is None else self.object_url(clip.video.thumbnail_key(clip.start_frame))
        )

    def get_play_url(self, clip: Clip) -> str | None:
        return self.object_url(clip.video.playable_key)


class PictureField(serializers.FileField):
    def to_internal_value(self, data: Any) -> Any:
        file = super().to_internal_value(data)
        if (file.size or 0) > settings.VA_MAX_PICTURE_BYTES:
            raise TooLarge(
                "too_large", f"A picture may have at most {settings.VA_MAX_PICTURE_BYTES:,} bytes."
            )
        return file.read()


class SearchSerializer(serializers.Serializer):
    text = serializers.CharField(required=False, max_length=1000)
    clip = IdField(required=False)
    picture = PictureField(required=False, help_text="Sent as multipart/form-data.")
    limit = serializers.IntegerField(default=50, min_value=1, max_value=MAX_PAGE)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEARCH_DEPTH)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() & {"text", "clip", "picture"}) != 1:
            raise serializers.ValidationError("Give exactly one of text, clip and picture.")
        return attrs


class HitSerializer(serializers.Serializer):
    clip = ClipSerializer()
    score = serializers.FloatField(help_text="Cosine similarity.")


class HitsSerializer(serializers.Serializer):
    results = HitSerializer(many=True)
