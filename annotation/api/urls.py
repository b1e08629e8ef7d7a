from django.urls import include, path, re_path
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.api import (
    adjudication,
    data,
    figures,
    labelling,
    learning,
    members,
    releases,
    report_access,
    reports,
    schema,
    studies,
)

_WITHIN_A_STUDY = (
    adjudication,
    data,
    figures,
    labelling,
    learning,
    members,
    releases,
    reports,
    report_access,
)


@extend_schema(exclude=True)
class Unknown(APIView):
    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        raise NotFound("There is no such endpoint. Addresses end in a slash.")


app_name = "api"
urlpatterns = [
    *schema.urlpatterns,
    *studies.urlpatterns,
    *(path("studies/<slug:slug>/", include(each.urlpatterns)) for each in _WITHIN_A_STUDY),
    re_path(r"", Unknown.as_view(), name="unknown"),
]
