from tests.roles import OFFICE, STUDENTS


def urls(campus):
    return {
        "privacy:index": (OFFICE,),
        "privacy:basis": (OFFICE,),
        "privacy:student": (OFFICE, campus.own.student_id),
        "privacy:full_copy": (OFFICE, campus.own.student_id),
        "privacy:audit_log": (OFFICE,),
        "privacy:audit_export": (OFFICE,),
        "privacy:own": (STUDENTS,),
        "privacy:download": (STUDENTS,),
    }
