"""The address of every page on the campus. Those that take no arguments are found by themselves."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse

from apps.accounts.models import User
from apps.awards.models import Award, Payment
from apps.campus.models import Round
from apps.outcomes.models import Appeal, Template
from apps.review.queue import Queue
from apps.screening.sections import SECTIONS
from apps.tables.models import Import

# Timed among the bulk actions, or not pages at all.
LEFT_OUT = ("review:export", "privacy:audit_export", "api:schema")


def daily(user: User, round: Round) -> dict[str, str]:
    # An applicant's case has the most to show.
    board, case = reverse("review:board"), Queue(user, round).enrolments("todo").exclude(application=None)[0]
    return {
        "review": board,
        "case": reverse("review:case", args=[case.pk], query={"show": "todo"}),
        "search": f"{board}?q=Student+0012",
        "class table": reverse("review:table", query={"school_class": case.school_class_id}),
        "home": reverse("home"),
    }


def every(round: Round) -> dict[str, str]:
    found = {}
    for name in _names(get_resolver()):
        with suppress(NoReverseMatch):
            found[name] = reverse(name)
    for names, arguments in _arguments(round).items():
        found |= {name: reverse(name, args=arguments) for name in names.split()}
    run, own = round.runs.get(), round.enrolments.get(student__user__username="recognised")
    found |= {
        f"screening:section {name}": reverse("screening:section", args=[run.pk, name]) for name in SECTIONS
    }
    found |= {f"review:board {view}": f"{found['review:board']}?show={view}" for view in ("all", "waiting")}
    found["outcomes:summary"] += f"?college={own.college_id}"
    found["outcomes:forms"] += f"?college={own.college_id}&school_class={own.school_class_id}"
    return {name: address for name, address in found.items() if name not in LEFT_OUT}


def _arguments(round: Round) -> dict[str, tuple[Any, ...]]:
    drafting, own = (
        round.enrolments.get(student__user__username=each) for each in ("drafting", "recognised")
    )
    programme, notice, template = round.programmes.all()[0], round.notices.get(), Template.objects.get()
    upload = Import.objects.get()
    return {
        "campus:round review:stages screening:options outcomes:forms outcomes:summary awards:create "
        "awards:start_month questionnaires:preview_form questionnaires:points questionnaires:new_question "
        "questionnaires:new_section api:round api:results api:cases": (round.pk,),
        "review:evidence questionnaires:application questionnaires:print outcomes:reasons "
        "outcomes:make_appeal outcomes:report_change insights:answer api:case": (own.pk,),
        "questionnaires:fill questionnaires:submit questionnaires:paper": (drafting.pk,),
        "campus:student privacy:student privacy:full_copy api:student": (own.student_id,),
        "campus:person campus:person_classes": (User.objects.get(username="counsellor0").pk,),
        "campus:college": (own.college_id,),
        "campus:class": (own.school_class_id,),
        "questionnaires:edit_question": (round.pk, "debt"),
        "questionnaires:edit_section": (round.pk, "family"),
        "screening:run api:run": (round.runs.get().pk,),
        "awards:programme awards:edit awards:split awards:add awards:awards": (programme.pk,),
        "awards:college": (programme.pk, own.college_id),
        "awards:pass_over": (programme.pk, own.pk),
        "awards:award": (Award.objects.earliest("pk").pk,),
        "awards:download": (Payment.objects.get().pk, "csv"),
        "awards:month": (round.subsidy_months.all()[0].pk,),
        "outcomes:notice": (notice.pk,),
        "outcomes:object": (notice.pk, own.pk),
        "outcomes:appeal": (Appeal.objects.earliest("pk").pk,),
        "outcomes:template": (template.pk,),
        "outcomes:export": (template.pk, round.pk),
        "tables:new": ("roster",),
        "tables:detail api:import": (upload.pk,),
        "jobs:progress api:job": (upload.job_id,),
    }


def _names(resolver: URLResolver, prefix: str = "") -> Iterator[str]:
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from _names(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield f"{prefix}{pattern.name}"
