"""Taking students' names and numbers out of text that is about something else."""

import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from apps.cards.models import CardFile
from apps.jobs.models import Job
from apps.tables.models import Import

GONE = "[…]"


class Mentions:
    def __init__(self, words: Iterable[str]) -> None:
        # Spreadsheets drop leading zeros.
        self._words = {form.casefold() for word in words for form in (word, word.lstrip("0")) if form}

    def removed_from(self, value: Any) -> Any:
        """Any JSON value, with each string that mentions them replaced whole: it may quote their row."""
        if (pattern := self._pattern(value)) is None:
            return value

        def cleaned(each: Any) -> Any:
            if isinstance(each, dict):
                return {key: cleaned(inner) for key, inner in each.items()}
            if isinstance(each, list):
                return [cleaned(inner) for inner in each]
            return GONE if isinstance(each, str) and pattern.search(each) else each

        return cleaned(value)

    def _pattern(self, value: Any) -> re.Pattern[str] | None:
        text = json.dumps(value, ensure_ascii=False).casefold()
        found = [word for word in self._words if json.dumps(word, ensure_ascii=False)[1:-1] in text]
        either = "|".join(map(re.escape, found))
        return re.compile(rf"(?<![0-9a-z])0*({either})(?![0-9a-z])", re.IGNORECASE) if found else None


def clear_history(mentions: Mentions, student_ids: Collection[int]) -> None:
    _clear(mentions, Job.objects.exclude(error=""), "error")
    _clear(mentions, CardFile.objects.all(), "name")
    _clear(mentions, Import.objects.all(), "file_name", "answers", "findings", "left_out", "layouts")
    _clear(mentions, Import.objects.exclude(source__startswith="uploads/"), "source")
    # Only a roster's receipt is about students. It has their former names, by ID.
    for pk, receipt in Import.objects.filter(kind="roster").values_list("pk", "receipt"):
        if receipt:
            receipt["added"] = [each for each in receipt["added"] if each not in student_ids]
            changed = receipt["changed"].items()
            receipt["changed"] = {key: change for key, change in changed if int(key) not in student_ids}
            Import.objects.filter(pk=pk).update(receipt=receipt)


def former_names(student_ids: Collection[int]) -> set[str]:
    receipts = Import.objects.filter(kind="roster").values_list("receipt", flat=True)
    changes = (each for receipt in receipts if receipt for each in receipt["changed"].items())
    return {name for key, change in changes if int(key) in student_ids for name in change.get("name", ())}


def clear_sessions(mentions: Mentions, user_ids: Collection[int]) -> None:
    """Theirs end, and other people's lose the messages not yet shown that name them."""
    for session in list(Session.objects.all()):
        data = session.get_decoded()
        messages = json.loads(data.get("_messages", "[]"))
        if int(data.get("_auth_user_id", 0)) in user_ids:
            session.delete()
        elif mentions.removed_from(messages) != messages:
            del data["_messages"]
            Session.objects.save(session.session_key, data, session.expire_date)


def _clear(mentions: Mentions, rows: QuerySet[Any], *fields: str) -> None:
    for pk in list(rows.values_list("pk", flat=True)):
        row = rows.filter(pk=pk)
        for held in row.values(*fields):
            if (cleaned := mentions.removed_from(held)) != held:
                row.update(**cleaned)
