from django.urls import include, path

from annotation.web import adjudication, dashboard, data, guidelines, labelling, learning, site

_STUDY_PAGES = (adjudication, dashboard, data, guidelines, labelling, learning)

urlpatterns = [
    *site.urlpatterns,
    *(path("studies/<slug:slug>/", include(pages.urlpatterns)) for pages in _STUDY_PAGES),
]
