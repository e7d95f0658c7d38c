from django.dispatch import Signal

# Sent with `round` and `enrolment_ids`, inside the transaction in which an import or undo relists them.
levels_imported = Signal()
