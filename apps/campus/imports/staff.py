"""Staff accounts, and the classes or colleges that each may see."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict

from django.db.models import ProtectedError
from django.utils.text import format_lazy
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal
from apps.accounts.services import save_account
from apps.campus.imports.staff_rows import FIELDS, Member, read_staff
from apps.campus.models import College, SchoolClass
from apps.tables.importer import Importer
from apps.tables.models import Import
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

Scope = Literal["classes", "colleges"]
# A username, and the ID of a class or college that they see.
Grant = tuple[str, Scope, int]


@dataclass(frozen=True)
class StaffPlan:
    members: list[Member]
    given: set[Grant]
    taken: set[Grant]


class Change(TypedDict):
    """What happened to one account."""

    user: int
    before: list[str] | None  # Name and role; nothing for a new account.
    after: list[str]
    given: list[tuple[Scope, int]]
    taken: list[tuple[Scope, int]]


class StaffImporter(Importer[StaffPlan]):
    title = _("Staff")
    description = _("Counsellors with their classes, and college staff with their colleges.")
    symbol = "user-check"
    position = 20
    fields = FIELDS

    def known_numbers(self) -> Collection[str]:
        return list(User.objects.filter(role__in=STAFF).values_list("username", flat=True))

    def prepare(self, reading: Reading) -> StaffPlan:
        members, held = read_staff(reading), _held_grants()
        wanted: set[Grant] = {
            (each.account.username, "classes", pk) for each in members for pk in each.classes
        }
        wanted |= {(each.account.username, "colleges", pk) for each in members for pk in each.colleges}
        new = [each for each in members if not each.account.pk]
        moved = [each for each in members if each.account.pk and each.role != each.account.role]
        # What went with the old role must not outlive it: a counsellor would keep a whole college.
        moved_names = {each.account.username for each in moved}
        taken = {grant for grant in held - wanted if grant[0] in moved_names}
        taken |= _superseded(reading, held - wanted - taken, wanted)
        reading.count(gettext_noop("New accounts"), len(new), map(_who, new))
        reading.count(gettext_noop("Changes of role"), len(moved), map(_who, moved))
        reading.count(
            gettext_noop("Classes and colleges given"), len(wanted - held), _described(wanted - held)
        )
        reading.count(gettext_noop("Classes and colleges taken away"), len(taken), _described(taken))
        if new:
            reading.note(_("New accounts have no password. Issue each one on the Staff page."))
        return StaffPlan(members, wanted - held, taken)

    def commit(self, actor: User, upload: Import, plan: StaffPlan) -> list[Change]:
        members = {each.account.username: each for each in plan.members}
        changes = []
        for username in sorted({*members, *(grant[0] for grant in plan.taken)}):
            member, user = members.get(username), User.objects.filter(username=username).first()
            if member and _state(user) != _state(member.account):
                raise Refusal(_("An account changed while this file was being read. Import it again."))
            before, user = _state(user), user or User(username=username)
            if member and before != [member.name, member.role]:
                user.name, user.role = member.name, member.role
                save_account(actor, user)
            given = [(scope, pk) for owner, scope, pk in plan.given if owner == username]
            taken = [(scope, pk) for owner, scope, pk in plan.taken if owner == username]
            _regrant(actor, user, given, taken)
            if given or taken or before != _state(user):
                changes.append(
                    Change(
                        user=user.pk, before=before, after=[user.name, user.role], given=given, taken=taken
                    )
                )
        return changes

    def undo(self, actor: User, upload: Import) -> None:
        changes: list[Change] = upload.receipt or []
        users = User.objects.in_bulk([change["user"] for change in changes])
        for change in changes:
            if not (user := users.get(change["user"])):
                continue
            if user.role != change["after"][1]:
                message = _(
                    "The role of %(number)s has been changed since this import. Use the Staff page instead."
                )
                raise Refusal(message % {"number": user.username})
            if change["before"] is None:
                _remove(actor, user)
                continue
            _regrant(actor, user, change["taken"], change["given"])
            if change["before"] != change["after"]:
                name, user.role = change["before"]
                user.name = name if user.name == change["after"][0] else user.name
                save_account(actor, user)


def _state(user: User | None) -> list[str] | None:
    return [user.name, user.role] if user and user.pk else None


def _held_grants() -> set[Grant]:
    staff = User.objects.filter(role__in=[Role.COLLEGE, Role.COUNSELLOR])
    scopes: tuple[Scope, ...] = ("classes", "colleges")
    return {(name, scope, pk) for scope in scopes for name, pk in staff.values_list("username", scope) if pk}


def _superseded(reading: Reading, others: set[Grant], wanted: set[Grant]) -> set[Grant]:
    """The file gives a person other classes than they have, or their class to someone else."""
    people = {(username, scope) for username, scope, _pk in wanted}
    classes = {(scope, pk) for _username, scope, pk in wanted if scope == "classes"}
    stale = {grant for grant in others if grant[:2] in people or grant[1:] in classes}
    if not stale:
        return stale
    text = _(
        "Staff have %(count)s classes or colleges that this file does not give them, such as “%(example)s”. "
        "Should they keep them?"
    )
    text %= {"count": len(stale), "example": _described(stale)[0]}
    choices = {"keep": _("Yes, the file only adds"), "remove": _("No, the file replaces them")}
    return stale if reading.ask("earlier", text, choices) == "remove" else set()


def _who(member: Member) -> Text:
    return format_lazy("{} {} ({})", member.account.username, member.name, Role(member.role).label)


def _described(grants: Iterable[Grant]) -> list[str]:
    names = {
        "classes": dict(SchoolClass.objects.values_list("pk", "name")),
        "colleges": dict(College.objects.values_list("pk", "name")),
    }
    return [f"{username}: {names[scope][pk]}" for username, scope, pk in sorted(grants)]


def _regrant(actor: User, user: User, given: list[tuple[Scope, int]], taken: list[tuple[Scope, int]]) -> None:
    if not (given or taken):
        return
    for scope in {scope for scope, _pk in given + taken}:
        seen = getattr(user, scope)
        seen.remove(*(pk for each, pk in taken if each == scope))
        seen.add(*seen.model.objects.filter(pk__in=[pk for each, pk in given if each == scope]))
    audit.record(actor, gettext_noop("Changed whose records an account sees"), user, given=given, taken=taken)


def _remove(actor: User, user: User) -> None:
    message = _(
        "The account %(number)s, which this file made, is in use. Change it on the Staff page instead."
    )
    in_use = Refusal(message % {"number": user.username})
    if user.has_usable_password() or user.last_login:
        raise in_use
    audit.record(actor, gettext_noop("Removed an account"), user)
    try:
        user.delete()
    except ProtectedError:
        raise in_use from None
