from rest_framework import serializers

from labeling.jobs.models import Job


class JobSerializer(serializers.ModelSerializer):
    result: serializers.Field = serializers.DictField(read_only=True, allow_null=True)

    class Meta:
        model = Job
        fields = [
            "id",
            "kind",
            "project_id",
            "video_id",
            "status",
            "cancellable",
            "progress",
            "error",
            "result",
            "created_at",
            "ended_at",
        ]
        read_only_fields = fields
