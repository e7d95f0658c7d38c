"""The office's word on types of row and on merchants."""

import pytest
from django.urls import reverse

from apps.cards.holdings import card_versions, holdings
from apps.cards.models import Merchant
from apps.jobs.models import Job
from apps.jobs.work import perform
from apps.tables.services import Ambiguous
from tests.cards.exports import CLEAN, EXPECTED, counted, export, figures
from tests.tables.importing import counts, reasons

KIND = "cards"


def hundred_rows(name, odd):
    return export(*(f"S1,2024-09-03 12:00,{name if at < odd else '消费'},3.50,食堂" for at in range(100)))


@pytest.mark.parametrize("name", ["代扣", ""])
def test_a_few_rows_of_unknown_type_are_kept_until_classified(office, load, browse, name):
    assert counts(load(hundred_rows(name, 2)))["Rows of unknown type"] == 2
    assert (len(counted()), holdings().unclassified_rows) == (98, 2)
    client, url = browse(office), reverse("cards:row_types")
    assert "Needs an answer" in client.get(url).text
    client.post(url, {"name": name, "meaning": "purchase"})
    assert (len(counted()), holdings().unclassified_rows) == (100, 0)
    client.post(url, {"name": name, "meaning": ""})
    assert len(counted()) == 98


@pytest.mark.parametrize("name", ["代扣", ""])
@pytest.mark.parametrize(("answer", "rows"), [("later", 97), ("purchase", 100)])
def test_above_two_in_a_hundred_the_import_asks(load, asked, name, answer, rows):
    assert asked(hundred_rows(name, 3)) == [f"type:{name}"]
    load(hundred_rows(name, 3), {f"type:{name}": answer})
    assert len(counted()) == rows


def test_rows_are_read_as_just_classified(load):
    text = hundred_rows("代扣", 3) + "S1,2024-09-03 12:00,代扣,,食堂\n"
    with pytest.raises(Ambiguous):
        load(text)
    assert reasons(load(text, {"type:代扣": "purchase"})) == {102: "The row has no amount."}


def test_correcting_a_merchant_changes_meals_and_outlives_new_files(office, load, browse):
    load(CLEAN)
    client, page = browse(office), reverse("cards:merchants")
    client.get(page)
    perform(Job.objects.get(kind="cards.survey").pk)
    assert "第一食堂" in client.get(page, {"kind": "meals"}).text
    url = reverse("cards:correct_merchant", args=[Merchant.objects.get(name="第一食堂").pk])
    before = card_versions()
    client.post(url, {"kind": "nonsense"})
    assert card_versions() == before
    client.post(url, {"kind": "shop"})
    assert card_versions() != before

    load(export("T1,2024-09-03 12:00,消费,3.50,第一食堂"))
    spend, meals, _price = figures()["0021001"]
    assert spend == EXPECTED["0021001"][0]
    assert meals < EXPECTED["0021001"][1]
    client.post(url, {"kind": ""})
    assert figures() == EXPECTED


@pytest.mark.parametrize("name", ["cards:merchants", "cards:row_types"])
def test_an_empty_page_leads_to_the_upload(office, browse, name):
    assert reverse("tables:new", args=["cards"]) in browse(office).get(reverse(name)).text
