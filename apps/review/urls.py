from django.urls import path

from apps.review.views import board, case, stages, table

app_name = "review"
urlpatterns = [
    path("", board.board, name="board"),
    path("export/", board.export, name="export"),
    path("table/", table.table, name="table"),
    path("confirm/", table.confirm, name="confirm"),
    path("progress/", stages.progress, name="progress"),
    path("rounds/<int:pk>/stages/", stages.edit, name="stages"),
    path("cases/<int:pk>/", case.case, name="case"),
    path("cases/<int:pk>/evidence/", case.evidence_panel, name="evidence"),
]
