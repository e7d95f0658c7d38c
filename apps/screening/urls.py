from django.urls import path

from apps.screening import views

app_name = "screening"
urlpatterns = [
    path("", views.index, name="index"),
    path("runs/<int:pk>/", views.run_detail, name="run"),
    path("runs/<int:pk>/study/start/", views.start_study, name="start_study"),
    path("runs/<int:pk>/<slug:name>/", views.section, name="section"),
    path("<int:pk>/start/", views.start, name="start"),
    path("<int:pk>/options/", views.options, name="options"),
    path("<int:pk>/list/", views.list_completeness, name="list_completeness"),
]
