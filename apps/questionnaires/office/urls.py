from django.urls import path

from apps.questionnaires.office.views import editor, points

urlpatterns = [
    path("editor/", editor.overview, name="editor"),
    path("editor/<int:pk>/arrange/", editor.arrange, name="arrange_form"),
    path("editor/<int:pk>/preview/", editor.preview, name="preview_form"),
    path("editor/<int:pk>/points/", points.points, name="points"),
    path("editor/<int:pk>/questions/", editor.question, name="new_question"),
    path("editor/<int:pk>/questions/<str:key>/", editor.question, name="edit_question"),
    path("editor/<int:pk>/sections/", editor.section, name="new_section"),
    path("editor/<int:pk>/sections/<str:key>/", editor.section, name="edit_section"),
]
