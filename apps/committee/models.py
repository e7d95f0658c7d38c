from django.db import models

from apps.campus.models import Enrolment, Level, Round
from apps.tables.models import Import


class CommitteeList(models.Model):
    """Whether a round's list is complete, which decides whether being absent from it means anything."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="committee_list")
    # True while at least one import stands.
    imported = models.BooleanField(default=False)
    # The office's word, which overrules `imported`.
    marked_complete = models.BooleanField(null=True)

    def __str__(self) -> str:
        return str(self.round)


class Listing(models.Model):
    """A student's level in a round as it stands. No row, or no level, is *not recognised*."""

    enrolment = models.OneToOneField(Enrolment, models.PROTECT, related_name="listing")
    level = models.ForeignKey(Level, models.PROTECT, null=True, related_name="+")
    # Decided here rather than imported, so no import or undo may touch it.
    decided = models.BooleanField(default=False)
    # A flag prompted the decision, so it says nothing about how well the model agrees with the committee.
    prompted = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.enrolment)


class ImportedList(models.Model):
    """An import that stands. Listings that nobody decided are worked out from these, oldest first."""

    upload = models.OneToOneField(Import, models.PROTECT, related_name="+")
    round = models.ForeignKey(Round, models.CASCADE, related_name="imported_lists")
    # A corrected full list sets the earlier ones aside; any other adds to them.
    replaces_earlier = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.upload)


class ImportedLevel(models.Model):
    """What one file says of one student. No level is an explicit *not recognised*."""

    source = models.ForeignKey(ImportedList, models.CASCADE, related_name="entries")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="+")
    level = models.ForeignKey(Level, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.enrolment)
