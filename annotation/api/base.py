"""The view that the endpoints are built on."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.api.conventions import Pages
from annotation.domain import access
from annotation.models import Member, Role, User

Shape = serializers.Serializer[Any]
Method = TypeVar("Method", bound=Callable[..., Any])


class Endpoint(APIView):
    """Under `studies/<slug>/`, it finds `member` and checks that they have one of `roles`."""

    roles: tuple[Role, ...] = (Role.ADMIN,)
    pagination_class = Pages
    member: Member

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "slug" in kwargs:
            self.member = access.member_of(self.user, kwargs["slug"])
            access.require(self.member, *self.roles)
        access.require_possible(kwargs.values())

    def body(self, shape: type[Shape], *, partial: bool = False) -> dict[str, Any]:
        return _valid(shape(data=self.request.data, partial=partial))

    def query(self, shape: type[Shape]) -> dict[str, Any]:
        return _valid(shape(data=self.request.query_params.dict()))

    def page(
        self,
        rows: QuerySet[Any] | list[Any],
        shape: type[Shape],
        *,
        prepare: Callable[[list[Any]], object] = lambda page: None,
    ) -> Response:
        pages = Pages()
        page = pages.paginate_queryset(rows, self.request) or []
        prepare(page)
        return pages.get_paginated_response(shape(page, many=True).data)


def operation(
    name: str,
    gives: Any = None,
    *,
    takes: Any = None,
    query: type[Shape] | None = None,
    status: int = 200,
    or_nothing: bool = False,
) -> Callable[[Method], Method]:
    """Describe a method for the schema. Its docstring is the description."""
    responses: dict[Any, Any] = {status: gives} if gives is not None else {}
    if gives is None or or_nothing:
        responses[204] = None
    return extend_schema(
        operation_id=name,
        summary=name.replace("_", " ").capitalize(),
        request=takes,
        parameters=[query] if query else [],
        responses=responses,
    )


def nothing() -> Response:
    return Response(status=204)


def _valid(serializer: Shape) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
