import logging
from tempfile import TemporaryFile

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from apps.jobs.models import Job

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Whether the database answers and the data folder takes a write. Only the log says which does not."""
    try:
        Job.objects.exists()
        with TemporaryFile(dir=settings.DATA_DIR / "tmp") as probe:
            probe.write(b"ok")
    except (Error, OSError) as error:
        logger.error("The health check failed: %s", error)
        return HttpResponse("unavailable\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
