"""A complete draft, and the steps of applying."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from apps.campus.models import Enrolment
from apps.questionnaires.applying import attachments, drafts, services
from apps.questionnaires.models import Application
from apps.questionnaires.versions import open_applications

# The example in GB 11643 itself.
NATIONAL_ID = "11010519491231002X"
PHONE = "13800138000"
COMPLETE = {
    "national_id": NATIONAL_ID,
    "phone": PHONE,
    "household_type": "rural",
    "family_size": "4",
    "family_type": "both_parents",
    "address": "12 Mill Lane",
    "yearly_income": "30000",
    "monthly_allowance": "800",
}


def typed(answers):
    return {f"q.{key}": value if isinstance(value, list) else [value] for key, value in answers.items()}


def own(campus):
    return Enrolment.objects.get(pk=campus.own.pk)


def stored(campus):
    return Application.objects.get(enrolment=campus.own)


def start(campus):
    open_applications(campus.office, campus.round)
    return drafts.start(campus.student, own(campus), allow_cards=True)


def save(campus, answers):
    return drafts.save(campus.student, campus.own.pk, list(typed(answers).items()))


def submit(campus, **answers):
    start(campus)
    save(campus, COMPLETE | answers)
    services.submit(campus.student, own(campus), revision=stored(campus).revision)
    return stored(campus)


def send_back(campus, note="Check the income."):
    services.return_for_correction(campus.counsellor, own(campus), note, revision=stored(campus).revision)


def picture(size=(40, 30), kind="JPEG", mode="RGB", colour="red", **options):
    content = BytesIO()
    Image.new(mode, size, colour).save(content, kind, **options)
    return content.getvalue()


def attach(campus, content=None, name="card.jpg", actor=None):
    upload = SimpleUploadedFile(name, picture() if content is None else content)
    return attachments.attach(actor or campus.student, own(campus), "documents", upload)
