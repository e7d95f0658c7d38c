from django.urls import path

from apps.outcomes.views import appeals, notices, own, printing, reporting

app_name = "outcomes"
urlpatterns = [
    path("results/", notices.index, name="index"),
    path("results/<int:pk>/release/", notices.release, name="release"),
    path("results/<int:pk>/left-out/", notices.tell_left_out, name="tell_left_out"),
    path("results/<int:pk>/post/", notices.post, name="post"),
    path("notices/<int:pk>/", notices.read, name="notice"),
    path("notices/<int:pk>/take-down/", notices.take_down, name="take_down"),
    path("notices/<int:pk>/object/<int:enrolment_pk>/", own.objection, name="object"),
    path("own/", own.requests, name="own"),
    path("own/<int:pk>/reasons/", own.reasons, name="reasons"),
    path("own/<int:pk>/appeal/", own.appeal, name="make_appeal"),
    path("own/<int:pk>/change/", own.change, name="report_change"),
    path("own/requests/<int:pk>/withdraw/", own.withdraw, name="withdraw"),
    path("appeals/", appeals.index, name="appeals"),
    path("appeals/<int:pk>/", appeals.detail, name="appeal"),
    path("paperwork/", printing.index, name="paperwork"),
    path("paperwork/<int:pk>/forms/", printing.forms, name="forms"),
    path("paperwork/<int:pk>/summary/", printing.summary_sheet, name="summary"),
    path("paperwork/templates/new/", reporting.add, name="new_template"),
    path("paperwork/templates/<int:pk>/", reporting.mapping, name="template"),
    path("paperwork/templates/<int:pk>/delete/", reporting.delete, name="delete_template"),
    path("paperwork/templates/<int:pk>/export/<int:round_pk>/", reporting.export, name="export"),
]
