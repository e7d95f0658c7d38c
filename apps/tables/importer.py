"""What an app writes to bring a kind of table in. docs/adding-imports.md describes it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from apps.tables import cleaning
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _

if TYPE_CHECKING:
    from apps.accounts.models import User
    from apps.tables.models import Import
    from apps.tables.reading import Reading

Plan = TypeVar("Plan")

_SHORT_TEXT = cleaning.text(100)
NUMBER_HEADINGS = (
    *("学号", "学工号", "学生学号", "学生编号", "学/工号", "student number", "student id", "student no"),
    *("xh", "xgh", "outid", "peono", "stuempno", "stuno", "stuid", "人员编号", "student"),
)


@dataclass(frozen=True)
class Field:
    """A column that an importer understands.

    `headings` are its known names, best first; case, spaces, width and a bracketed ending do not matter, and
    `key` is always known. `clean` gets a cell's tidied text, never empty, and returns its value or raises
    `cleaning.Unreadable`, which leaves the row out. An empty cell is `None`, or leaves the row out if the
    field is `required` and not `may_be_empty`.
    """

    key: str
    label: Text
    headings: Sequence[str] = ()
    clean: Callable[[str], Any] = _SHORT_TEXT
    required: bool = False
    may_be_empty: bool = False


STUDENT_NUMBER = Field("number", _("Student number"), NUMBER_HEADINGS, cleaning.identifier, required=True)


class Importer(ABC, Generic[Plan]):
    """`prepare` runs for the preview, and again just before `commit`, on the same instance."""

    title: ClassVar[Text]
    description: ClassVar[Text]
    symbol: ClassVar[str] = "file-spreadsheet"
    position: ClassVar[int] = 100  # Orders the kinds on the page.
    fields: ClassVar[Sequence[Field]]
    # Labels by URL name, offered once a file is in.
    related_pages: ClassVar[Mapping[str, Text]] = {}
    needs_round: ClassVar[bool] = False
    # Whether later imports of this kind (and round) must be undone first.
    undone_in_order: ClassVar[bool] = True
    max_bytes: ClassVar[int] = 200 * 1024**2  # Once unpacked.

    def fields_for(self, round_name: str) -> Sequence[Field]:
        """Override where the columns depend on the round. `Row.others` holds those that no field took."""
        return self.fields

    def missing(self, fields: Sequence[Field], found: Collection[str]) -> Collection[str]:
        """The keys of the columns that must still be found. Override where either of two will do."""
        return [field.key for field in fields if field.required and field.key not in found]

    def round_names(self) -> Sequence[str]:
        """The rounds to offer on the upload page, the likeliest first."""
        return ()

    def known_numbers(self) -> Collection[str]:
        """The student numbers already held, so that lost leading zeros in `number` can be noticed."""
        return ()

    @abstractmethod
    def prepare(self, reading: "Reading") -> Plan:
        """Work out what would change, and change nothing. Raise `Refusal` to turn the whole file away."""

    @abstractmethod
    def commit(self, actor: "User", upload: "Import", plan: Plan) -> Any:
        """Make the change, inside a transaction. What it returns is kept as JSON in `upload.receipt`."""

    def abandon(self, plan: Plan) -> None:
        """After a failure, remove whatever `commit` may have left outside the database."""

    @abstractmethod
    def undo(self, actor: "User", upload: "Import") -> None:
        """Take the change back, inside a transaction, or raise `Refusal`."""
