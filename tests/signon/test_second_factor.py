from base64 import b32decode

from django.core.management import call_command
from django.urls import reverse
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

PAGE = reverse("signon:second_factor")


def set_up(client):
    key = b32decode(client.get(PAGE).context["key"])
    code = totp(key)
    assert client.post(PAGE, {"code": f"{code:06}"}).url == "/"
    return key, code


def test_when_required_staff_see_nothing_until_they_set_it_up(campus, browse, settings):
    settings.SECOND_FACTOR_REQUIRED = True
    client = browse(campus.counsellor)
    for page in ("/", reverse("review:case", args=[campus.own.pk]), reverse("accounts:password")):
        assert client.get(page).url.startswith(PAGE)
    assert browse(campus.student).get("/").status_code == 200
    set_up(client)
    assert client.get("/").status_code == 200


def test_once_set_up_each_sign_in_needs_a_fresh_code(campus, browse):
    key, used = set_up(browse(campus.office))
    client = browse(campus.office)
    assert client.get("/").url.startswith(PAGE)
    assert "key" not in client.get(PAGE).context
    assert "wrong or already used" in client.post(PAGE, {"code": used}).text
    assert TOTPDevice.objects.get().throttling_failure_count == 1

    TOTPDevice.objects.get().throttle_reset()
    assert client.post(f"{PAGE}?next=/review/", {"code": totp(key, drift=1)}).url == "/review/"


def test_a_lost_phone_is_reset_by_the_office_or_on_the_server(campus, browse):
    set_up(phone := browse(campus.counsellor))
    browse(campus.office).post(reverse("signon:change", args=[campus.counsellor.pk]), {"reset": ""})
    assert phone.get("/").url == reverse("accounts:sign_in")
    assert browse(campus.counsellor).get("/").status_code == 200
    set_up(browse(campus.office))
    call_command("reset_second_factor", "office")
    assert browse(campus.office).get("/").status_code == 200
