from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from apps.accounts.access import SignedInRequest, office_only
from apps.campus.models import Round
from apps.questionnaires.evidence import describe
from apps.questionnaires.office.forms.points import LineForm, NewLineForm
from apps.questionnaires.office.inputs import InputReader
from apps.questionnaires.office.points import Rule, require_seen, rules_digest, rules_for, save_rules
from apps.questionnaires.versions import starting_form


@office_only
def points(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    rules, data, seen = rules_for(round), request.POST or None, request.POST.get("seen", "")
    if data:
        require_seen(rules, seen)
    questions, words = InputReader(starting_form(round)).questions, describe(round)
    # Lines about questions that this form never had are kept for a later form, and not shown.
    known = starting_form(round).questions | questions
    lines = {at: LineForm(data, str(at), rule) for at, rule in enumerate(rules) if rule.key in known}
    new = NewLineForm(data, questions)
    if all([form.is_valid() for form in (*lines.values(), new)]):  # noqa: C419 (each must show its errors)
        changed = [lines[at].changed_rule() if at in lines else rule for at, rule in enumerate(rules)]
        save_rules(request.user, round, _grouped([*filter(None, [*changed, new.changed_rule()])]), seen)
        messages.success(request, gettext("Saved. The next run will use this."))
        return redirect("questionnaires:points", round.pk)
    rows = []
    for at, form in lines.items():
        rule = rules[at]
        label, answer = words(rule.key, rule.option)
        rows.append({"form": form, "label": label, "answer": answer, "counts": rule.fits(questions)})
    context = {
        "round": round,
        "rows": rows,
        "new": new,
        "seen": rules_digest(rules),
        "is_refused": bool(data),
    }
    return render(request, "questionnaires/office/points.html", context)


def _grouped(rules: list[Rule]) -> list[Rule]:
    keys = [rule.key for rule in rules]
    return sorted(rules, key=lambda rule: keys.index(rule.key))
