from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.campus.models import College, Enrolment, Level, Round, SchoolClass, Student
from apps.review.models import Stage
from apps.review.stages import stages_of

PLACEMENT = ["college", "school_class", "major", "entry_year", "status"]


class CollegeSerializer(serializers.ModelSerializer[College]):
    class Meta:
        model = College
        fields = ["id", "name"]


class SchoolClassSerializer(serializers.ModelSerializer[SchoolClass]):
    class Meta:
        model = SchoolClass
        fields = ["id", "name"]


class StudentSerializer(serializers.ModelSerializer[Student]):
    college = CollegeSerializer(allow_null=True)
    school_class = SchoolClassSerializer(allow_null=True)

    class Meta:
        model = Student
        fields = ["id", "number", "name", *PLACEMENT]


class EnrolmentSerializer(serializers.ModelSerializer[Enrolment]):
    """A student in one round. Its `id` is also its case's."""

    number = serializers.CharField(source="student.number")
    name = serializers.CharField(source="student.name", allow_blank=True)
    college = CollegeSerializer(allow_null=True)
    school_class = SchoolClassSerializer(allow_null=True)

    class Meta:
        model = Enrolment
        fields = ["id", "round", "student", "number", "name", *PLACEMENT]


class LevelSerializer(serializers.ModelSerializer[Level]):
    class Meta:
        model = Level
        fields = ["rank", "name"]


class StageSerializer(serializers.ModelSerializer[Stage]):
    name = serializers.CharField(source="__str__")

    class Meta:
        model = Stage
        fields = ["number", "name", "deadline"]


class RoundSerializer(serializers.ModelSerializer[Round]):
    levels = LevelSerializer(many=True)
    stages = serializers.SerializerMethodField()

    class Meta:
        model = Round
        fields = ["id", "name", "year", "starts_on", "ends_on", "closed_at", "hide_suggestions"]
        fields += ["levels", "stages"]

    @extend_schema_field(StageSerializer(many=True))
    def get_stages(self, round: Round) -> object:
        return [StageSerializer(stage).data for stage in stages_of(round)]
