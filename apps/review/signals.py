from django.dispatch import Signal

# Sent with `round` and `enrolment_ids`, inside the transaction in which the last stage gives their levels.
levels_settled = Signal()
