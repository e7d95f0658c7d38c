from django.urls import path

from apps.campus.views import activation, people, rounds, students, units

app_name = "campus"
urlpatterns = [
    path("staff/", people.index, name="people"),
    path("staff/new/", people.edit, name="new_person"),
    path("staff/<int:pk>/", people.edit, name="person"),
    path("staff/<int:pk>/classes/", people.classes, name="person_classes"),
    path("staff/<int:pk>/issue-password/", people.password, name="person_password"),
    path("students/", students.index, name="students"),
    path("students/new/", students.edit, name="new_student"),
    path("students/<int:pk>/", students.edit, name="student"),
    path("codes/", activation.index, name="activation_codes"),
    path("codes/class/", activation.class_slips, name="class_slips"),
    path("codes/student/<int:pk>/", activation.student_slip, name="student_slip"),
    path("units/", units.index, name="units"),
    path("units/colleges/new/", units.edit_college, name="new_college"),
    path("units/colleges/<int:pk>/", units.edit_college, name="college"),
    path("units/classes/new/", units.edit_class, name="new_class"),
    path("units/classes/<int:pk>/", units.edit_class, name="class"),
    path("rounds/", rounds.index, name="rounds"),
    path("rounds/<int:pk>/", rounds.edit, name="round"),
    path("rounds/<int:pk>/close/", rounds.close, name="close_round"),
    path("rounds/<int:pk>/reopen/", rounds.reopen, name="reopen_round"),
]
