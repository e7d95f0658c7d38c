from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import Form
from django.http import HttpRequest

from apps.accounts.refusal import Refusal

PAGE = 50


@contextmanager
def refusals_on(form: Form) -> Iterator[None]:
    """Show a service's refusal in the form, so that nothing typed is lost."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def posted_ids(request: HttpRequest, name: str) -> list[int]:
    return [int(text) for text in request.POST.getlist(name) if text.isdecimal() and len(text) < 18]
