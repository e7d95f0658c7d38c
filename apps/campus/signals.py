from django.dispatch import Signal

# Sent inside the transaction that makes `round`, so that each app can copy its settings from `latest`, which
# is None for the first round. `planned` says that the office made it by hand, rather than an import.
round_created = Signal()
