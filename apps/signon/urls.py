from django.urls import path

from apps.signon import views

app_name = "signon"
urlpatterns = [
    path("campus/", views.to_campus, name="to_campus"),
    path("campus/<slug:state>/", views.from_campus, name="from_campus"),
    path("code/", views.code, name="second_factor"),
    path("staff/", views.staff, name="staff"),
    path("staff/allow-all/", views.allow_all, name="allow_all"),
    path("staff/<int:pk>/", views.change, name="change"),
]
