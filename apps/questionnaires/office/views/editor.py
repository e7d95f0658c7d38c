from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.refusal import Refusal
from apps.campus.current import current_round
from apps.campus.models import Round
from apps.questionnaires.definition import Kind, Question, Words
from apps.questionnaires.members import MEMBER
from apps.questionnaires.office import editing
from apps.questionnaires.office.forms.question import QuestionForm
from apps.questionnaires.office.forms.wording import WordingForm
from apps.questionnaires.office.inputs import in_words
from apps.questionnaires.versions import current_version, starting_form


@office_only
def overview(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    context = (
        _form_context(round) | {"version": current_version(round), "kinds": Kind.choices} if round else {}
    )
    return render(request, "questionnaires/office/editor.html", context)


@office_only
def preview(request: SignedInRequest, pk: int) -> HttpResponse:
    context = _form_context(get_object_or_404(Round, pk=pk)) | {"member": MEMBER}
    return render(request, "questionnaires/office/preview.html", context)


@require_POST
@office_only
def arrange(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    action, _dot, key = request.POST.get("do", "").partition(".")
    match action:
        case "on" | "off":
            change, anchor = editing.switch(key, action == "on"), f"q-{key}"
        case "up" | "down":
            change, anchor = editing.move_question(key, -1 if action == "up" else 1), f"q-{key}"
        case "section-up" | "section-down":
            change, anchor = editing.move_section(key, -1 if action == "section-up" else 1), f"s-{key}"
        case _:
            raise BadRequest
    editing.edit(request.user, round, change)
    return _to_overview(round, anchor)


@office_only
def question(request: SignedInRequest, pk: int, key: str = "") -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    definition, kind = starting_form(round), request.GET.get("kind")
    if key and key not in definition.questions:
        return _gone(request, round)
    new = Question(editing.new_key(), Kind(kind) if kind in Kind.values else Kind.CHOICE, Words())
    held = definition.questions.get(key, new)
    form = QuestionForm(request.POST or None, definition, held, request.GET.get("section", ""))
    seen = request.POST.get("seen", "")
    if key and "remove" in request.POST:
        editing.edit(request.user, round, editing.remove_question(key, seen))
        return _to_overview(round)
    if form.is_valid():
        change = editing.put_question(form.changed_question(), form.chosen_place(), seen if key else None)
        if _saved(request, round, change, form):
            return _to_overview(round, f"q-{held.key}")
    ticked = form["shown_if"].value()
    sources = [
        (each, [(option, f"{each.key}.{option.key}" in ticked) for option in each.options])
        for each in form.sources
    ]
    context = {"round": round, "form": form, "question": held, "sources": sources}
    return render(request, "questionnaires/office/question.html", context)


@office_only
def section(request: SignedInRequest, pk: int, key: str = "") -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    title = next((each.title for each in starting_form(round).sections if each.key == key), Words())
    if key and not title:
        return _gone(request, round)
    if key and "remove" in request.POST:
        editing.edit(request.user, round, editing.remove_section(key))
        return _to_overview(round)
    form = WordingForm(request.POST or None, initial={**vars(title), "seen": editing.stamp(title)})
    if form.is_valid():
        saved_as, seen = (key, form.cleaned_data["seen"]) if key else (editing.new_key(), None)
        if _saved(request, round, editing.put_section(saved_as, form.wording, seen), form):
            return _to_overview(round, f"s-{saved_as}")
    return render(
        request, "questionnaires/office/section.html", {"round": round, "form": form, "title": title}
    )


def _form_context(round: Round) -> dict[str, Any]:
    form = starting_form(round)

    def when(question: Question) -> str:
        if not (condition := question.condition):
            return ""
        source = form.questions[condition.question]
        offered = [option.key for option in source.options if option.key in condition.options]
        found = {"question": source.label, "answers": in_words(source, offered)}
        return gettext("Only if “%(question)s” is: %(answers)s") % found

    return {
        "round": round,
        "sections": [(each, [(one, when(one)) for one in each.questions]) for each in form.sections],
        "count": len(form.questions),
        "used": sum(each.for_models for each in form.questions.values()),
    }


def _saved(request: SignedInRequest, round: Round, change: editing.Change, form: forms.Form) -> bool:
    """A refusal is shown on the form, so that what was typed stays."""
    try:
        editing.edit(request.user, round, change)
    except Refusal as refusal:
        form.add_error(None, str(refusal))
    return not form.errors


def _gone(request: SignedInRequest, round: Round) -> HttpResponse:
    messages.error(request, gettext("That part of the form has been removed."))
    return _to_overview(round)


def _to_overview(round: Round, anchor: str = "") -> HttpResponse:
    return redirect(reverse("questionnaires:editor", query={"round": round.pk}, fragment=anchor or None))
