from django.urls import include, path

app_name = "questionnaires"
urlpatterns = [
    path("", include("apps.questionnaires.office.urls")),
]
