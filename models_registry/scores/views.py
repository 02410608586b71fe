from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from labeling.api import validated
from labeling.catalog.models import Clip
from labeling.catalog.project_view import Under
from labeling.catalog.selectors import live_clips, live_videos
from labeling.catalog.serializers import ClipSerializer
from labeling.concepts.views import UnderConcept
from labeling.organizations.models import Role
from models_registry.scores import selectors, serializers
from models_registry.scores.ranking import Cursor


def paged(
    request: Request, rows: list[tuple[Clip, dict[str, Any]]], following: Cursor | None, pictures: bool
) -> dict[str, Any]:
    results = [selectors.place(clip) | more for clip, more in rows]
    if pictures:
        shown = ClipSerializer([clip for clip, _ in rows], many=True, context={"request": request}).data
        results = [row | {"clip": clip} for row, clip in zip(results, shown, strict=True)]
    link = following and replace_query_param(request.build_absolute_uri(), "cursor", following.encode())
    return {"next": link, "results": results}


class ConceptScoresView(UnderConcept):
    @extend_schema(parameters=[serializers.ScoreQuerySerializer], responses=serializers.ScorePageSerializer)
    def get(self, request: Request, id: int) -> Response:
        """A concept's scores over the catalog. Every page of one listing comes from the same version."""
        query = validated(serializers.ScoreQuerySerializer, request.query_params)
        pictures = query.pop("pictures")
        version = selectors.pinned_version(
            concept=self.concept, cursor=query["cursor"], number=query.pop("version")
        )
        found, following = selectors.concept_page(project=self.project, version=version, **query)
        rows = [(clip, selectors.verdict(version, score)) for clip, score in found]
        return Response(
            {"version": version.number, "threshold": version.threshold}
            | paged(request, rows, following, pictures)
        )


class CombinedView(Under):
    @extend_schema(
        parameters=[serializers.CombinedQuerySerializer], responses=serializers.MatchPageSerializer
    )
    def get(self, request: Request, id: int) -> Response:
        """Clips by the decisions of several live versions, best first: aerial and day, not interior."""
        query = validated(serializers.CombinedQuerySerializer, request.query_params)
        pictures = query.pop("pictures")
        return Response(paged(request, *selectors.combined_page(project=self.project, **query), pictures))


class VideoScoresView(Under):
    serializer_class = serializers.ConceptScoresSerializer
    parents = live_videos()

    def get(self, request: Request, id: int) -> Response:
        """Every deployed concept's scores for a video's clips, in order of time."""
        clips = list(self.parent.clips.order_by("start_s"))
        return Response({"results": selectors.scores_of(project=self.project, clips=clips)})


class ClipScoresView(Under):
    serializer_class = serializers.ConceptScoresSerializer
    parents = live_clips()

    def get(self, request: Request, id: int) -> Response:
        """Every deployed concept's score for a clip."""
        return Response({"results": selectors.scores_of(project=self.project, clips=[self.parent])})


class LookupView(Under):
    write_role = Role.VIEWER

    @extend_schema(request=serializers.LookupSerializer, responses=serializers.LookedUpSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Deployed concepts' scores for many clips at once."""
        asked = validated(serializers.LookupSerializer, request.data)
        clips = live_clips().filter(project=self.project).in_bulk(asked["clips"])
        known = [clips[pk] for pk in dict.fromkeys(asked["clips"]) if pk in clips]
        results = selectors.scores_of(project=self.project, clips=known, concept_ids=asked.get("concepts"))
        return Response({"results": results, "unknown": [pk for pk in asked["clips"] if pk not in clips]})
