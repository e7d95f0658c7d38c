from django.urls import path

from apps.awards.views import awards, programmes, subsidy

app_name = "awards"
urlpatterns = [
    path("grants/", programmes.index, name="index"),
    path("grants/rounds/<int:pk>/new/", programmes.create, name="create"),
    path("grants/rounds/<int:pk>/copy/", programmes.copy, name="copy"),
    path("grants/<int:pk>/", programmes.overview, name="programme"),
    path("grants/<int:pk>/edit/", programmes.edit, name="edit"),
    path("grants/<int:pk>/remove/", programmes.remove, name="remove"),
    path("grants/<int:pk>/split/", programmes.split, name="split"),
    path("grants/<int:pk>/colleges/<int:key>/", programmes.college, name="college"),
    path("grants/<int:pk>/approve/", awards.approve, name="approve"),
    path("grants/<int:pk>/add/", awards.add, name="add"),
    path("grants/<int:pk>/pass-over/<int:enrolment_id>/", awards.pass_over, name="pass_over"),
    path("grants/<int:pk>/awards/", awards.listing, name="awards"),
    path("grants/<int:pk>/pay/", awards.pay, name="pay"),
    path("grants/awards/<int:pk>/", awards.detail, name="award"),
    path("grants/awards/<int:pk>/keep/", awards.keep, name="keep"),
    path("payments/<int:pk>.<slug:suffix>", awards.download, name="download"),
    path("subsidy/", subsidy.index, name="subsidy"),
    path("subsidy/rounds/<int:pk>/new/", subsidy.start, name="start_month"),
    path("subsidy/<int:pk>/", subsidy.month, name="month"),
    path("subsidy/<int:pk>/pay/", subsidy.pay, name="pay_month"),
    path("subsidy/choice/", subsidy.opt_out, name="opt_out"),
]
