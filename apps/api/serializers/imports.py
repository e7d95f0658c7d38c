from typing import Any

from django.forms import BoundField
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.api.models import Push, PushState
from apps.api.serializers.runs import JobSerializer
from apps.tables import registry
from apps.tables.forms import AnswersForm
from apps.tables.models import Import
from apps.tables.report import COLUMN


def answerable(upload: Import) -> dict[str, BoundField]:
    """The fields of the page's own form, by the keys that the command line also uses."""
    form = AnswersForm(upload)
    asked = zip(upload.report.questions, form.questions, strict=True)
    columns = {COLUMN + field.name.removeprefix("column-"): field for field in form.columns}
    return {question.key: field for question, field in asked} | columns


class ChoiceSerializer(serializers.Serializer[Any]):
    value = serializers.CharField(allow_blank=True)
    text = serializers.CharField(allow_blank=True)


class QuestionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    text = serializers.CharField()
    choices = serializers.SerializerMethodField()
    answer = serializers.CharField(allow_null=True, help_text="Nothing is imported while one is null.")

    @extend_schema_field(ChoiceSerializer(many=True))
    def get_choices(self, question: Any) -> object:
        return [{"value": value, "text": text} for value, text in question.choices]


class CountSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(source="__str__")
    count = serializers.IntegerField()


class ReportSerializer(serializers.Serializer[Any]):
    rows = serializers.IntegerField()
    left_out = serializers.IntegerField()
    headings = serializers.ListField(child=serializers.CharField())
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True, allow_null=True),
        help_text="The heading taken for each field. Change one with the answer `column:FIELD`.",
    )
    labels = serializers.ListField(child=serializers.CharField())
    first_rows = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(allow_blank=True)),
        help_text="As they were understood, under `labels`. Empty once imported.",
    )
    counts = CountSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())
    questions = QuestionSerializer(many=True)


class ImportSerializer(serializers.ModelSerializer[Import]):
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Import
        fields = ["id", "kind", "file_name", "round_name", "stage", "job", "created_at", "committed_at"]


class ImportDetailSerializer(ImportSerializer):
    report = ReportSerializer()

    class Meta(ImportSerializer.Meta):
        fields = [*ImportSerializer.Meta.fields, "report"]


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class UploadSerializer(FileSerializer):
    kind = serializers.ChoiceField(registry.kinds())
    round_name = serializers.CharField(default="", allow_blank=True, help_text="For kinds held by round.")


class AnswersSerializer(serializers.Serializer[Any]):
    answers = serializers.DictField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        help_text="A choice's `value` by its question's `key`, or a heading by `column:FIELD`.",
    )


class PushSerializer(serializers.ModelSerializer[Push]):
    """Holds nothing from inside the file: even an error can quote a cell."""

    state = serializers.ChoiceField(
        PushState.values,
        help_text="`waiting` and `failed` are with the office, which has been told. "
        "`removed` was discarded or undone.",
    )

    class Meta:
        model = Push
        fields = ["id", "state", "created_at"]
