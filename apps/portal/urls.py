from django.urls import path

from apps.portal.health import health
from apps.portal.home import views

urlpatterns = [
    path("", views.home, name="home"),
    path("health/", health, name="health"),
    path("card-consent/", views.card_consent, name="card_consent"),
]
