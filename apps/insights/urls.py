from django.urls import path

from apps.insights import views
from apps.insights.models import Topic
from apps.insights.segments import views as survey

app_name = "insights"
urlpatterns = [
    path("", views.show, {"topic": Topic.PATTERNS}, name="patterns"),
    path("segments/", views.show, {"topic": Topic.SEGMENTS}, name="segments"),
    path("forecast/", views.show, {"topic": Topic.FORECAST}, name="forecast"),
    path("rounds/<int:pk>/<slug:topic>/start/", views.start, name="start"),
    path("rounds/<int:pk>/<slug:topic>/progress/", views.progress, name="progress"),
    path("rounds/<int:pk>/<slug:topic>/export/", views.export, name="export"),
    path("rounds/<int:pk>/survey/", survey.set_open, name="set_open"),
    path("survey/<int:pk>/", survey.answer, name="answer"),
    path("survey/<int:pk>/withdraw/", survey.withdraw, name="withdraw"),
]
