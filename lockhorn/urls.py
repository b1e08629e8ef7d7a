from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("annotation.api.urls")),
    path("", include("annotation.web.urls")),
]

handler400 = "annotation.web.errors.bad_request"
handler403 = "annotation.web.errors.forbidden"
handler404 = "annotation.web.errors.not_found"
handler500 = "annotation.web.errors.server_error"
