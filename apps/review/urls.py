from django.urls import path

from apps.review.views import board, case

app_name = "review"
urlpatterns = [
    path("", board.board, name="board"),
    path("export/", board.export, name="export"),
    path("cases/<int:pk>/", case.case, name="case"),
]
