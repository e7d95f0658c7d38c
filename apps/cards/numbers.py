"""The table that says whose each card is."""

from collections.abc import Collection

from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.campus.models import Student
from apps.cards import stretches
from apps.cards.models import CardNumber
from apps.tables import cleaning
from apps.tables.importer import STUDENT_NUMBER, Field, Importer
from apps.tables.models import Import
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row
from apps.tables.zeros import Zeros

CARD_HEADINGS = (
    *("卡号", "校园卡号", "一卡通号", "一卡通卡号", "card number", "cardno", "card id"),
    *("物理卡号", "账号", "帐号", "一卡通账号", "account"),
)


def card_owners() -> dict[str, str]:
    return dict(CardNumber.objects.values_list("card", "student_number"))


def roster_numbers() -> list[str]:
    return list(Student.objects.order_by().values_list("number", flat=True))


def with_zeros(reading: Reading, known_cards: Zeros, card: str) -> str:
    if not (known := known_cards.twin(card)):
        return card
    text = _(
        "The file has card %(card)s where %(known)s is already known. Spreadsheets often drop leading zeros. "
        "Are such numbers the same cards?"
    )
    choices = {"same": _("Yes, they are the same"), "different": _("No, they are different")}
    answer = reading.ask("card-zeros", text % {"card": card, "known": known}, choices)
    return known if answer == "same" else card


class CardNumberImporter(Importer[dict[str, str]]):
    title = _("Card numbers")
    description = _("Whose each card is. Needed only if the card export has no student numbers.")
    symbol = "id"
    position = 35
    fields = (
        Field("card", _("Card number"), CARD_HEADINGS, cleaning.identifier, required=True),
        STUDENT_NUMBER,
    )
    undone_in_order = False

    def known_numbers(self) -> Collection[str]:
        return roster_numbers()

    def prepare(self, reading: Reading) -> dict[str, str]:
        rows_of: dict[str, list[Row]] = {}
        held = card_owners()
        known_cards = Zeros(held)
        for row in reading.rows():
            rows_of.setdefault(with_zeros(reading, known_cards, row["card"]), []).append(row)
        owners = {}
        for card, rows in rows_of.items():
            if len({row["number"] for row in rows}) == 1:
                owners[card] = rows[0]["number"]
                continue
            for row in rows:
                reason = _("The file gives card %(card)s to more than one student.")
                reading.leave_out(row, reason % {"card": card})
        moved = [card for card, number in owners.items() if held.get(card, number) != number]
        unknown = sorted(set(owners.values()) - reading.known_numbers)
        reading.count(gettext_noop("New cards"), len(owners.keys() - held.keys()))
        reading.count(gettext_noop("Cards that change owner"), len(moved), moved)
        reading.count(gettext_noop("Owners not on the roster"), len(unknown), unknown)
        return owners

    def commit(self, actor: User, upload: Import, plan: dict[str, str]) -> None:
        cards = (CardNumber(upload=upload, card=card, student_number=number) for card, number in plan.items())
        CardNumber.objects.bulk_create(cards, batch_size=2000)

    def undo(self, actor: User, upload: Import) -> None:
        CardNumber.objects.filter(upload=upload).delete()
        stretches.tidy_on_commit()
