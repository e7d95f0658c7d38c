from typing import Any

from rest_framework import serializers

from apps.jobs.models import Job
from apps.screening.models import Run


class JobSerializer(serializers.ModelSerializer[Job]):
    step = serializers.CharField(source="step_label", allow_blank=True)

    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "step", "error", "created_at", "ended_at"]


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = ["id", "round", "finished_at", "taught_by", "cards_from", "cards_to", "settings"]


class NewRunSerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField(min_value=1)
