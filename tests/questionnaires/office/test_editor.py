import pytest
from django.urls import reverse

from apps.campus.rounds import close_round
from apps.questionnaires.definition import Condition, Kind, Words
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.versions import current_version, starting_form


@pytest.fixture
def page(campus, browse):
    """Opens a page, and returns a function that sends its form with some fields changed."""
    client = browse(campus.office)

    def opened(name, *arguments, **query):
        url = reverse(f"questionnaires:{name}", args=[campus.round.pk, *arguments], query=query)
        form = client.get(url).context["form"]
        shown = {field.name: field.value() for field in form if field.value() is not None}
        return lambda **changes: client.post(url, shown | changes, follow=True)

    return opened


def test_saving_any_question_untouched_changes_nothing(campus, page):
    for key in ("national_id", "family_size", "parents_health", "members", "special_groups", "documents"):
        assert page("edit_question", key)().redirect_chain
    assert current_version(campus.round).form == SHIPPED_FORM


@pytest.mark.parametrize("kind", Kind)
def test_each_kind_is_added_and_previewed(campus, page, browse, kind):
    page("new_question", kind=kind, section="family")(
        zh="住房", en="<Housing>", new_options="自有 | Owned\nRented", depends_on="sex", shown_if=["sex.male"]
    )
    added = starting_form(campus.round).sections[1].questions[-1]
    assert (added.kind, added.label) == (kind, Words("住房", "<Housing>"))
    assert added.condition == Condition("sex", ("male",))
    assert added.for_models == (kind not in (Kind.TEXT, Kind.ATTACHMENT))
    preview = browse(campus.office).get(reverse("questionnaires:preview_form", args=[campus.round.pk]))
    assert "&lt;Housing&gt;" in preview.text


def test_a_sensitive_question_starts_switched_off(campus, page):
    page("new_question", kind="number")(zh="上学年绩点")
    assert not starting_form(campus.round).sections[-1].questions[-1].for_models


def test_an_answered_version_is_frozen_and_keys_last(campus, page, submit):
    application = submit(campus.own, region="west")
    changes = {"option.west.en": "The west", "option.west.order": 0, "option.east.remove": "on"}
    page("edit_question", "region")(en="Where?", **changes)
    application.refresh_from_db()
    assert application.version.form == SHIPPED_FORM
    region = current_version(campus.round).form.questions["region"]
    assert [option.key for option in region.options] == ["west", "central", "northeast"]


def test_two_editors_lose_nothing(campus, page):
    first, second, third = (page("edit_question", key) for key in ("debt", "debt", "region"))
    first(en="Debts")
    refused = second(en="Loans").text
    third(en="Where?")
    assert "Someone else" in refused
    assert 'value="Loans"' in refused
    questions = starting_form(campus.round).questions
    assert (questions["debt"].label.en, questions["region"].label.en) == ("Debts", "Where?")


def test_order_and_sections(campus, page, browse):
    def do(action):
        url = reverse("questionnaires:arrange_form", args=[campus.round.pk])
        return browse(campus.office).post(url, {"do": action}, follow=True).text

    page("new_section")(en="More")
    do("down.documents")
    more = starting_form(campus.round).sections[-1]
    assert [question.key for question in more.questions] == ["documents"]
    assert "questions first" in page("edit_section", more.key)(remove="").text
    assert "no earlier question" in do("up.debt")
    assert "no earlier question" in page("edit_question", "in_debt")(remove="").text
    do(f"section-up.{more.key}")
    assert starting_form(campus.round).sections[-2] == more
    close_round(campus.office, campus.round)
    assert "is closed" in do("off.debt")
    assert starting_form(campus.round).questions["debt"].for_models
