from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from apps.campus.views.activation import activate

urlpatterns = [
    path("", include("apps.portal.urls")),
    path("", include("apps.accounts.urls")),
    path("activate/", activate, name="activate"),
    path("sign-on/", include("apps.signon.urls")),
    path("campus/", include("apps.campus.urls")),
    path("screening/", include("apps.screening.urls")),
    path("review/", include("apps.review.urls")),
    path("outcomes/", include("apps.outcomes.urls")),
    path("awards/", include("apps.awards.urls")),
    path("insights/", include("apps.insights.urls")),
    path("imports/", include("apps.tables.urls")),
    path("cards/", include("apps.cards.urls")),
    path("applications/", include("apps.questionnaires.urls")),
    path("", include("apps.privacy.urls")),
    path("jobs/", include("apps.jobs.urls")),
    path("api/", include("apps.api.urls")),
    path("language/", login_not_required(set_language), name="set_language"),
]
