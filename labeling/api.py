"""What all routes share: ids, paging and validation."""

import math
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response

MAX_PAGE = 1000


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**53, **options)


class FiniteField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class Pages(CursorPagination):
    """Newest first, unless the view has an `ordering`."""

    page_size = 100
    page_size_query_param = "limit"
    max_page_size = MAX_PAGE

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return getattr(view, "ordering", ("-id",))

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> Any:
        """DRF puts a cursor's position into the query unchecked."""
        if (cursor := self.decode_cursor(request)) and (position := cursor.position) is not None:
            try:
                ProhibitNullCharactersValidator()(position)
                queryset.filter(**{self.get_ordering(request, queryset, view)[0].lstrip("-"): position})
            except (ValueError, ValidationError):
                raise NotFound(self.invalid_cursor_message) from None
        return super().paginate_queryset(queryset, request, view)

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.get_next_link(), "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        members = {"next": {"type": ["string", "null"], "format": "uri"}, "results": schema}
        return {"type": "object", "required": list(members), "properties": members}


def validated(serializer: type[serializers.Serializer], data: Any, **options: Any) -> Any:
    checked = serializer(data=data, **options)
    checked.is_valid(raise_exception=True)
    return checked.validated_data
