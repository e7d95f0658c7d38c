"""Who may open a URL, as names of the `campus` fixture's users. See tests/portal/test_access.py."""

OFFICE = frozenset({"office"})
STUDENT = frozenset({"student"})
STUDENTS = STUDENT | {"other_student"}
# Those who look after `campus.own`. `outsider` is another college's counsellor.
OWN_STAFF = OFFICE | {"college_staff", "counsellor"}
STAFF = OWN_STAFF | {"outsider"}
SIGNED_IN = STAFF | STUDENTS
ANYONE = SIGNED_IN | {"anonymous"}
NOBODY = frozenset()
