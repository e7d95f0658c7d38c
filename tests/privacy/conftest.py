"""A student of whom every table holds something, each value with a marker in it."""

import json
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from apps.accounts.notifications import notify
from apps.awards.approvals import add_by_hand
from apps.awards.models import Nominee, NomineeState, OptOut
from apps.awards.payments import pay_awards
from apps.awards.subsidy.services import pay_month
from apps.campus.models import ActivationCode, Student
from apps.campus.students import account_for
from apps.grades.models import Transcript
from apps.insights.models import Outlook, Response, StudyMeasures
from apps.jobs.terminal import wait_for
from apps.outcomes.models import Appeal, Notice
from apps.questionnaires.models import Application, Attachment
from apps.questionnaires.office.models import AgencyEntry
from apps.review.models import Decision, FlagClosure, Progress
from apps.tables.services import import_file, receive
from tests.awards.making import grant, lined_up
from tests.runs import publish

MARK = "ZQXJ"
NUMBER, CARD, OLD_CARD = f"{MARK}77", f"{MARK}C1", f"{MARK}C2"
HEADINGS = "交易时间,交易类型,交易金额,商户名称"


@pytest.fixture
def load(office, tmp_path):
    def run(kind, *lines, name="file.csv"):
        path = tmp_path / name
        path.write_text("\n".join(lines) + "\n")
        return import_file(office, kind, path, round_name="2024-2025")

    return run


def sale(holder, day, place="第一食堂", yuan="8.50"):
    return f"{holder},{day} 12:01:07,消费,{yuan},{place}"


@pytest.fixture
def marked(campus, load, browse):
    others = ["S1,Student S1,Science", "S2,Student S2,Science", "S3,Student S3,Arts"]
    rosters = [
        load("roster", "学号,姓名,学院", *others, f"{NUMBER},{name},Science")
        for name in (f"{MARK} former", f"{MARK} present")
    ]
    student = Student.objects.get(number=NUMBER)
    enrolment, user = student.enrolments.get(), account_for(campus.office, student)
    load("card-numbers", "卡号,学号", f"{CARD},{NUMBER}", f"{OLD_CARD},{NUMBER}", "C9,S2")
    twice = [sale("S1", "2024-09-02"), sale("S1", "2024-09-02")]
    own = [sale(NUMBER, "2024-09-02", f"{MARK} stall"), sale(NUMBER, "2024-09-09")]
    first = load("cards", f"学号,{HEADINGS}", *twice, *own, sale(NUMBER, "2024-09-02", yuan=f"{NUMBER}?"))
    load("cards", f"学号,{HEADINGS}", twice[0], own[0], sale("S3", "2024-09-03"))
    load("cards", f"卡号,{HEADINGS}", sale(CARD, "2024-09-04"), sale("C9", "2024-09-04"))
    load("cards", f"卡号,{HEADINGS}", sale(OLD_CARD, "2024-09-05"), name=f"{NUMBER}.csv")
    load("committee", "学号,困难等级", f"{NUMBER},特别困难", "S1,困难")
    for story in ("first", "second"):
        load("answers", "学号,备注,家庭人数", f"{NUMBER},{MARK} {story} story,4", "S1,classmate's story,3")
    Transcript.objects.create(
        upload=first, student=student, attempts=[["2024-2025-1", f"{MARK} course", 2, 80, 3, False, False]]
    )
    StudyMeasures.objects.create(upload=first, student=student, terms={"2024-2025-1": {MARK: 1}})
    AgencyEntry.objects.create(upload=first, enrolment=enrolment, group=f"{MARK} group")
    application = Application.objects.get(enrolment=enrolment)
    Application.objects.filter(pk=application.pk).update(draft={"q.x": [f"{MARK} draft"]})
    file = Attachment.objects.create(
        application=application, question="proof", name=f"{MARK}.pdf", is_pdf=True, size=4, submitted=True
    )
    file.path.parent.mkdir()
    file.path.write_text(f"{MARK} proof")
    publish(campus.round, {enrolment: {"need": 0.8765, "checks": [MARK], "flags": ["level_low"]}})
    note = Decision.objects.create(
        enrolment=enrolment, version=0, outcome="note", reason=f"{MARK} staff note " * 400, prompted=False
    )
    FlagClosure.objects.create(decision=note, flag="level_low")
    Progress.objects.create(enrolment=enrolment, stage=2)
    Outlook.objects.create(
        enrolment=enrolment, last=1, forecast=1, low=1, high=1, slipping=True, reasons=[MARK]
    )
    Response.objects.create(enrolment=enrolment, answers={"secret": f"{MARK} survey"})
    Notice.objects.create(round=campus.round, circle="class", ends_at=timezone.now()).named.add(enrolment)
    for about, author, kind, text in (
        (enrolment, user, "appeal", f"{MARK} appeal"),
        (campus.own, user, "objection", f"{MARK} objection"),
        (enrolment, campus.student, "objection", f"{MARK} classmate's objection"),
    ):
        Appeal.objects.create(enrolment=about, author=author, kind=kind, text=text, due_on=date(2025, 1, 1))

    programme = grant(campus, 5)
    for each, reason in ((enrolment, f"{MARK} reason"), (campus.own, "Another")):
        add_by_hand(campus.office, programme, each, programme.tiers.last().pk, reason)
    month = lined_up(campus, [enrolment, campus.own], 2)
    Nominee.objects.update(state=NomineeState.CONFIRMED)
    payments = [pay_awards(campus.office, programme), pay_month(campus.office, month)]
    OptOut.objects.create(student=student)

    ActivationCode.objects.create(student=student, digest=MARK, expires_at=timezone.now() + timedelta(1))
    notify([user], MARK, "/")
    client = browse(user)
    AccessAttempt.objects.create(username=NUMBER, post_data=NUMBER, failures_since_start=1)
    AccessFailureLog.objects.create(username=NUMBER)
    AccessLog.objects.create(username=NUMBER)
    session = browse(campus.office).session
    session["_messages"] = json.dumps([["__json_message", 0, 25, f"{student} was saved.", ""]])
    session.save()
    waiting = receive(campus.office, "grades", SimpleUploadedFile("marks.csv", f"学号\n{NUMBER}\n".encode()))
    wait_for(waiting.job)
    return SimpleNamespace(
        student=student, enrolment=enrolment, user=user, client=client, rosters=rosters,
        waiting=waiting, programme=programme, payments=payments,
    )  # fmt: skip
