from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from apps.api.access import Staff
from apps.api.views import campus, cases, imports, pages, pushes, runs

app_name = "api"
urlpatterns = [
    path("", pages.reference, name="reference"),
    path("schema/", SpectacularJSONAPIView.as_view(permission_classes=[Staff]), name="schema"),
    path("tokens/", pages.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", pages.revoke, name="revoke"),
    path("students/", campus.Students.as_view(), name="students"),
    path("students/<int:pk>/", campus.OneStudent.as_view(), name="student"),
    path("enrolments/", campus.Enrolments.as_view(), name="enrolments"),
    path("rounds/", campus.Rounds.as_view(), name="rounds"),
    path("rounds/<int:pk>/", campus.OneRound.as_view(), name="round"),
    path("rounds/<int:pk>/results/", cases.Results.as_view(), name="results"),
    path("rounds/<int:pk>/cases/", cases.Cases.as_view(), name="cases"),
    path("cases/<int:pk>/", cases.OneCase.as_view(), name="case"),
    path("cases/<int:pk>/decisions/", cases.Decide.as_view(), name="decide"),
    path("imports/", imports.Imports.as_view(), name="imports"),
    path("imports/<int:pk>/", imports.OneImport.as_view(), name="import"),
    path("imports/<int:pk>/answers/", imports.Answer.as_view(), name="answer"),
    path("imports/<int:pk>/confirm/", imports.Confirm.as_view(), name="confirm"),
    path("imports/<int:pk>/undo/", imports.Undo.as_view(), name="undo"),
    path("card-exports/", pushes.Pushes.as_view(), name="pushes"),
    path("card-exports/<int:pk>/", pushes.OnePush.as_view(), name="push"),
    path("jobs/", runs.Jobs.as_view(), name="jobs"),
    path("jobs/<int:pk>/", runs.OneJob.as_view(), name="job"),
    path("jobs/<int:pk>/cancel/", runs.Cancel.as_view(), name="cancel"),
    path("jobs/<int:pk>/retry/", runs.Retry.as_view(), name="retry"),
    path("runs/", runs.Runs.as_view(), name="runs"),
    path("runs/<int:pk>/", runs.OneRun.as_view(), name="run"),
]
