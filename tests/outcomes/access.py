from apps.outcomes import appeals
from apps.outcomes.models import Circle
from apps.outcomes.paperwork.reporting import add_template
from tests.outcomes import steps
from tests.roles import OFFICE, OWN_STAFF, SIGNED_IN, STAFF, STUDENT


def urls(campus):
    # Students with no college, whom the print pages give when no group is named.
    campus.round.enrolments.filter(pk=campus.classless.pk).update(college=None)
    steps.apply(campus, campus.own)
    steps.decide(campus.counsellor, campus.own, 1)
    notice, own, round = steps.post(campus, Circle.CLASS), campus.own.pk, campus.round.pk
    appeal = appeals.appeal(campus.student, campus.own, "Please look again.")
    template = add_template(campus.office, campus.round, "Report", steps.workbook(["姓名", "学号"]))
    reviewers = OFFICE | {"college_staff"}
    return {
        "outcomes:index": (STAFF,),
        "outcomes:release": (OFFICE, round),
        "outcomes:tell_left_out": (OFFICE, round),
        "outcomes:post": (OFFICE, round),
        "outcomes:notice": (OWN_STAFF | STUDENT, notice.pk),
        "outcomes:take_down": (OFFICE, notice.pk),
        "outcomes:object": (OWN_STAFF | STUDENT, notice.pk, own),
        "outcomes:own": (SIGNED_IN,),
        "outcomes:reasons": (STUDENT, own),
        "outcomes:make_appeal": (STUDENT, own),
        "outcomes:report_change": (STUDENT, own),
        "outcomes:withdraw": (STUDENT, appeal.pk),
        "outcomes:appeals": (reviewers,),
        "outcomes:appeal": (reviewers, appeal.pk),
        "outcomes:paperwork": (STAFF,),
        "outcomes:forms": (OFFICE, round),
        "outcomes:summary": (OFFICE, round),
        "outcomes:new_template": (OFFICE,),
        "outcomes:template": (OFFICE, template.pk),
        "outcomes:delete_template": (OFFICE, template.pk),
        "outcomes:export": (STAFF, template.pk, round),
    }
