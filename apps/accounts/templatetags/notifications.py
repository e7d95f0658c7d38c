from django import template

from apps.accounts.models import User
from apps.accounts.notifications import unread

register = template.Library()


@register.filter
def unread_count(user: User) -> int:
    return unread(user).count()
