from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Round
from apps.campus.rounds import require_open
from apps.cards.holdings import holdings
from apps.jobs import services as jobs
from apps.jobs.models import Job
from apps.screening.inputs import applicant_ids
from apps.screening.labels import INPUTS
from apps.screening.models import Options, Run
from apps.screening.report import changed_inputs


def start_run(actor: User, round: Round) -> Job:
    require(actor, Role.OFFICE)
    with transaction.atomic():
        require_open(round)
        if not round.enrolments.current().exists():
            raise Refusal(gettext("This round has no students yet. Import the roster first."))
        if not (holdings().files or applicant_ids(round)):
            raise Refusal(
                gettext("There is nothing to screen yet. Import a card export, or collect applications.")
            )
        job = jobs.start(actor, "screen", key=_job_key(round), round_id=round.pk)
        audit.record(actor, gettext_noop("Started a screening"), round, job=job.pk)
    return job


def latest_job(round: Round) -> Job | None:
    return Job.objects.filter(key=_job_key(round)).order_by("-touched_at").first()


def start_study(actor: User, run: Run) -> Job:
    require(actor, Role.OFFICE)
    with transaction.atomic():
        require_same_inputs(run)
        job = jobs.start(actor, "study", key=_study_key(run), run_id=run.pk)
        audit.record(actor, gettext_noop("Started the papers' comparisons"), run, job=job.pk)
    return job


def latest_study_job(run: Run) -> Job | None:
    return Job.objects.filter(key=_study_key(run)).order_by("-touched_at").first()


def require_same_inputs(run: Run) -> None:
    if changed := changed_inputs(run):
        sentence = gettext("Changed since this run: %(inputs)s. Screen again, and compare on the new run.")
        raise Refusal(sentence % {"inputs": gettext("; ").join(str(INPUTS[name]) for name in changed)})


@transaction.atomic
def save_options(actor: User, options: Options) -> None:
    require(actor, Role.OFFICE)
    require_open(options.round)
    options.save()
    audit.record(actor, gettext_noop("Changed the screening options"), options.round)


def _job_key(round: Round) -> str:
    return f"screen:{round.pk}"


def _study_key(run: Run) -> str:
    return f"study:{run.pk}"
