from apps.awards.payments import pay_awards
from tests.awards.making import approve_all, grant, lined_up, set_level
from tests.roles import OFFICE, STAFF, STUDENTS


def urls(campus):
    set_level(campus.own, 1)
    programme = grant(campus, 2)
    approve_all(campus, programme)
    payment, award = pay_awards(campus.office, programme), programme.awards.get()
    month = lined_up(campus, [campus.own], 1)
    return {
        "awards:index": (STAFF,),
        "awards:awards": (STAFF, programme.pk),
        **{f"awards:{name}": (OFFICE, campus.round.pk) for name in ("create", "copy", "start_month")},
        **{
            f"awards:{name}": (OFFICE, programme.pk)
            for name in ("programme", "edit", "remove", "split", "approve", "add", "pay")
        },
        "awards:college": (OFFICE, programme.pk, campus.science.pk),
        "awards:pass_over": (OFFICE, programme.pk, campus.classless.pk),
        "awards:award": (OFFICE, award.pk),
        "awards:keep": (OFFICE, award.pk),
        "awards:download": (OFFICE, payment.pk, "csv"),
        "awards:subsidy": (STAFF,),
        "awards:month": (STAFF, month.pk),
        "awards:pay_month": (OFFICE, month.pk),
        "awards:opt_out": (STUDENTS,),
    }
