from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from apps.accounts.refusal import Refusal


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Shows a refusal on the form, so that what was typed is not lost."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))
