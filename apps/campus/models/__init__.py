from apps.campus.models.activation import ActivationCode
from apps.campus.models.rounds import Level, Round
from apps.campus.models.students import Enrolment, Placement, Sex, Status, Student
from apps.campus.models.units import College, SchoolClass

__all__ = [
    "ActivationCode",
    "College",
    "Enrolment",
    "Level",
    "Placement",
    "Round",
    "SchoolClass",
    "Sex",
    "Status",
    "Student",
]
