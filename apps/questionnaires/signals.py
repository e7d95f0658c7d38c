from django.dispatch import Signal

# Sent with `enrolment`, inside the transaction that erases the answers.
application_withdrawn = Signal()
# Sent with `round` and the queryset `applications`, inside the transaction that saves them in bulk.
applications_imported = Signal()
