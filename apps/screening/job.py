"""The background job: read a round, screen it, and publish the run."""

from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.campus.models import Round, Student
from apps.campus.rounds import require_open
from apps.jobs.work import Work
from apps.questionnaires.models import Application
from apps.screening import findings
from apps.screening.inputs import Inputs, declined_since, gather
from apps.screening.models import Result, Run
from apps.screening.sample import draw_sample
from apps.screening.saving import save_run
from apps.screening.tables import answers_for, behaviour_for, students_of, traits_of
from apps.screening.withdrawal import erase_answer_findings, erase_card_findings
from hardship.evaluation.evaluate import evaluate
from hardship.screening import screen

MEASURING_SHARE = 0.3
SAVING_SHARE = 0.05


def screen_round(work: Work, round_id: int) -> None:
    round = Round.objects.get(pk=round_id)
    require_open(round)
    work.progress(0, gettext_noop("Measuring how students live"))
    inputs = gather(round)
    students, behaviour = students_of(inputs), behaviour_for(round, inputs)

    work.progress(MEASURING_SHARE, gettext_noop("Learning from the committee's list"))
    screening = screen(
        students,
        behaviour,
        inputs.settings,
        lambda done: work.progress(MEASURING_SHARE + done * (1 - MEASURING_SHARE - SAVING_SHARE)),
        answers_for(round, inputs),
    )

    work.progress(1 - SAVING_SHARE, gettext_noop("Saving the results"))
    run = _run(work, round, inputs)
    run.report = screening.report | evaluate(screening, students, behaviour, traits_of(round, students))
    run.peers = findings.peers(students, behaviour, screening)
    flagged = set(screening.results.index[screening.results["flags"].map(bool)])
    sample = draw_sample(inputs, flagged, round.name)
    results = findings.results(inputs.members, behaviour, screening, sample)
    with work.publishing():
        _publish(run, results)
        _honour_withdrawals(run, inputs)
        audit.record(work.actor, gettext_noop("Finished a screening"), run, students=len(results))


def _run(work: Work, round: Round, inputs: Inputs) -> Run:
    first, last = inputs.card_dates or (None, None)
    return Run(
        round=round,
        actor_id=work.actor.pk,
        taught_by=inputs.taught_by,
        cards_from=first,
        cards_to=last,
        settings=inputs.kept_settings,
        inputs=inputs.versions,
    )


def _publish(run: Run, results: list[tuple[Result, list[str]]]) -> None:
    require_open(run.round)
    undated = Round.objects.filter(pk=run.round_id, cards_from=None)
    undated.update(cards_from=run.cards_from, cards_to=run.cards_to)
    save_run(run, results)


def _honour_withdrawals(run: Run, inputs: Inputs) -> None:
    """Someone may have withdrawn during the run.

    The locks make a withdrawal under way on PostgreSQL wait for these results, or these for it. SQLite has
    one writer at a time anyway.
    """
    students = Student.objects.select_for_update(no_key=True).order_by("pk")
    list(students.values_list("pk"))
    erase_card_findings(run.results.filter(enrolment__in=declined_since(run.round, inputs)))
    applications = Application.objects.filter(enrolment__round=run.round_id).order_by("pk")
    list(applications.select_for_update(no_key=True, of=["self"]).values_list("pk"))
    erase_answer_findings(run.results.exclude(enrolment__application__in=applications.counted()))
