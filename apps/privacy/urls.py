from django.urls import path

from apps.privacy.views import audit_log, office, own

app_name = "privacy"
urlpatterns = [
    path("privacy/", office.index, name="index"),
    path("privacy/basis/", office.basis, name="basis"),
    path("privacy/students/<int:pk>/", office.student, name="student"),
    path("privacy/students/<int:pk>/copy/", office.full_copy, name="full_copy"),
    path("audit/", audit_log.audit_log, name="audit_log"),
    path("audit/export/", audit_log.export, name="audit_export"),
    path("privacy/own/", own.own, name="own"),
    path("privacy/own/download/", own.download, name="download"),
]
