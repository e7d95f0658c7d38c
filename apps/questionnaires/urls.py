from django.urls import include, path

from apps.questionnaires.applying.views import progress, shared, staff, student

app_name = "questionnaires"
# A number is an enrolment's, except after `rounds/`.
urlpatterns = [
    path("", progress.progress, name="progress"),
    path("rounds/<int:pk>/intake/", progress.intake, name="intake"),
    path("<int:pk>/", shared.application, name="application"),
    path("<int:pk>/consent/", student.consent, name="consent"),
    path("<int:pk>/fill/", student.fill, name="fill"),
    path("<int:pk>/save/", student.save, name="save"),
    path("<int:pk>/submit/", student.submit, name="submit"),
    path("<int:pk>/withdraw/", student.withdraw, name="withdraw"),
    path("<int:pk>/print/", shared.printed, name="print"),
    path("<int:pk>/attach/", shared.attach, name="attach"),
    path("<int:pk>/reveal/", staff.reveal, name="reveal"),
    path("<int:pk>/return/", staff.send_back, name="return"),
    path("<int:pk>/paper/", staff.paper, name="paper"),
    path("files/<uuid:pk>/", shared.file, name="file"),
    path("files/<uuid:pk>/remove/", shared.detach, name="detach"),
    path("", include("apps.questionnaires.office.urls")),
]
