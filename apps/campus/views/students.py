from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.listing import search_id, search_text
from apps.campus.forms.students import StudentForm
from apps.campus.models import College, SchoolClass, Status, Student
from apps.campus.models.students import student_search
from apps.campus.students import save_student
from apps.campus.units import classless_without_counsellor


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    show = search_text(request, "show")
    students = classless_without_counsellor() if show == "classless" else Student.objects.all()
    if show in Status.values:
        students = students.filter(status=show)
    if text := search_text(request):
        students = students.filter(student_search(text))
    if college := search_id(request, "college"):
        students = students.filter(college__pk=college)
    school_class = SchoolClass.objects.filter(pk=search_id(request, "class") or 0).first()
    if school_class:
        students = students.filter(school_class=school_class)
    # Fetched apart, since a join would also be made for every row that a late page skips.
    students = students.prefetch_related("college", "school_class")
    context = {
        "page": Paginator(students, 50).get_page(request.GET.get("page")),
        "colleges": College.objects.all(),
        "chosen_college": college,
        "chosen_class": school_class,
    }
    return render(request, "campus/students.html", context)


@office_only
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    student = None if pk is None else get_object_or_404(Student, pk=pk)
    initial = {"college": search_id(request, "college")} if "college" in request.GET else {}
    form = StudentForm(request.POST or None, instance=student, initial=initial)
    if form.is_valid():
        save_student(request.user, form.instance, form.cleaned_data.get("email"))
        messages.success(request, gettext("The student has been saved, on the roster and in open rounds."))
        return redirect(form.instance)
    return render(request, "campus/student.html", {"form": form, "student": student})
