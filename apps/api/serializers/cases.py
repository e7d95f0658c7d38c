"""Cases as `apps.review` has already veiled them for the viewer. Levels go by rank; 0 is not recognised."""

from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.accounts.listing import LARGEST_ID
from apps.api.serializers.campus import EnrolmentSerializer
from apps.review.cases import Case
from apps.review.forms import REASON_LENGTH
from apps.review.models import Decision, Ground, Outcome
from apps.review.offer import Offer
from apps.review.queue import VIEWS
from apps.screening.wording import FIGURES

RANK = "A level's rank in its round; 0 is not recognised, and null is not known."


class QueueSerializer(serializers.Serializer[Any]):
    show = serializers.ChoiceField([str(view) for view in VIEWS], default="all")
    college = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    school_class = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    search = serializers.CharField(max_length=100, required=False, help_text="Part of a name or number.")


class FlagSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    state = serializers.CharField(help_text="`open`, `overtaken`, or the outcome that answered it.")


class ReasonSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    raises = serializers.BooleanField(help_text="Whether it points to need.")


class FindingsSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField(source="run_id")
    need = serializers.FloatField(allow_null=True)
    pool = serializers.CharField(allow_blank=True, help_text="Applicants and the others are ranked apart.")
    rank = serializers.IntegerField(allow_null=True, help_text="The place in that pool, from 1.")
    points = serializers.FloatField(allow_null=True)
    evidence = serializers.ListField(child=serializers.CharField())
    assessed = serializers.BooleanField()


class SeenSerializer(serializers.Serializer[Any]):
    """Send this back with a decision, which is refused if the case has changed meanwhile."""

    version = serializers.IntegerField()
    rank = serializers.IntegerField()
    stage = serializers.IntegerField(allow_null=True)


class CaseSummarySerializer(serializers.Serializer[Case]):
    id = serializers.IntegerField(source="enrolment.pk")
    enrolment = EnrolmentSerializer()
    application = serializers.CharField(allow_null=True, help_text="Its status, if there is one.")
    committee_level = serializers.IntegerField(source="committee.rank", allow_null=True, help_text=RANK)
    suggested_level = serializers.IntegerField(source="suggestion.rank", allow_null=True, help_text=RANK)
    suggestion_hidden = serializers.BooleanField(
        source="is_veiled", help_text="The round hides the run's opinion until you have given your own level."
    )
    flags = FlagSerializer(many=True)
    stage = serializers.IntegerField(source="course.stage.number")
    is_decided = serializers.BooleanField(source="course.is_decided")


class ResultSerializer(CaseSummarySerializer):
    findings = FindingsSerializer(source="result", allow_null=True)
    reasons = ReasonSerializer(many=True)
    checks = serializers.ListField(child=serializers.CharField())


class DecisionSerializer(serializers.ModelSerializer[Decision]):
    level = serializers.SerializerMethodField(help_text="Its rank, if the outcome is `level`.")
    actor = serializers.CharField(allow_null=True, help_text="Null for the command line.")

    class Meta:
        model = Decision
        fields = ["id", "version", "stage", "outcome", "level", "reason", "ground", "final", "on_appeal"]
        fields += ["actor", "at"]

    def get_level(self, decision: Decision) -> int | None:
        return decision.rank if decision.outcome == Outcome.LEVEL else None


class CaseSerializer(ResultSerializer):
    figures = serializers.SerializerMethodField(help_text="Summaries of card use.")
    history = DecisionSerializer(source="course.history", many=True)
    seen = serializers.SerializerMethodField()
    outcomes = serializers.SerializerMethodField(help_text="What you may do now.")

    def get_figures(self, case: Case) -> dict[str, float | None]:
        held = case.result.figures if case.result else {}
        return {figure: held[figure] for figure in FIGURES if figure in held}

    @extend_schema_field(SeenSerializer)
    def get_seen(self, case: Case) -> object:
        return SeenSerializer(self._offer(case).seen).data

    def get_outcomes(self, case: Case) -> list[str]:
        offer = self._offer(case)
        return [*([Outcome.LEVEL] if offer.stage else []), *(value for value, *_ in offer.other_options)]

    def _offer(self, case: Case) -> Offer:
        return Offer(case, self.context["request"].user, levels=[])


class NewDecisionSerializer(serializers.Serializer[Any]):
    seen = SeenSerializer()
    outcome = serializers.ChoiceField(Outcome.choices)
    level = serializers.IntegerField(
        min_value=0, required=False, help_text="With the outcome `level`: its rank, or 0 for not recognised."
    )
    reason = serializers.CharField(max_length=REASON_LENGTH, default="", allow_blank=True)
    ground = serializers.ChoiceField(
        Ground.choices, default="", allow_blank=True, help_text="Needed to lower a level."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("level" in attrs) != (attrs["outcome"] == Outcome.LEVEL):
            message = gettext("Give a level with the outcome “level”, and with no other.")
            raise serializers.ValidationError({"level": message})
        return attrs
