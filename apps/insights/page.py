from abc import ABC, abstractmethod
from typing import Any

from django.http import QueryDict

from apps.insights.scope import Scope
from apps.tables.export import Table


class TopicPage(ABC):
    """A report in the reader's language, for its template and its export."""

    def __init__(self, scope: Scope, data: dict[str, Any], query: QueryDict) -> None:
        self.scope, self.data, self.query = scope, data, query

    @abstractmethod
    def table(self) -> Table: ...
