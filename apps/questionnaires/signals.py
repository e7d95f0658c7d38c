from django.dispatch import Signal

# Sent with `enrolment`, inside the transaction that erases the answers.
application_withdrawn = Signal()
