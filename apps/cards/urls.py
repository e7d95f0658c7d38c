from django.urls import path

from apps.cards import views

app_name = "cards"
urlpatterns = [
    path("merchants/", views.merchants, name="merchants"),
    path("merchants/<int:pk>/", views.correct_merchant, name="correct_merchant"),
    path("types/", views.row_types, name="row_types"),
]
