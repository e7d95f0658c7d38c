"""Colleges and classes by name, however a file spells them."""

from collections import defaultdict
from typing import NamedTuple

from apps.campus.imports.words import plain
from apps.campus.models import College, SchoolClass


class ClassName(NamedTuple):
    college: str  # Empty for a class that belongs to none.
    name: str


class Units:
    def __init__(self) -> None:
        self.college_ids = dict(College.objects.values_list("name", "pk"))
        classes = SchoolClass.objects.values_list("college__name", "name", "pk")
        self.class_ids = {ClassName(college or "", name): pk for college, name, pk in classes}
        self._colleges = {plain(name): name for name in self.college_ids}
        self._classes: dict[str, list[ClassName]] = defaultdict(list)
        for each in self.class_ids:
            self._classes[_key(each.name)].append(each)

    def college(self, name: str) -> str:
        """The spelling that is held or, for a new college, that was met first."""
        return name if name in self.college_ids else self._colleges.setdefault(plain(name), name)

    def classes_named(self, name: str) -> list[ClassName]:
        return self._classes.get(_key(name), [])

    def school_class(self, college: str, name: str) -> ClassName:
        """As `college`, for a class."""
        wanted, namesakes = ClassName(college, name), self._classes[_key(name)]
        if wanted in namesakes:
            return wanted
        found = next((each for each in namesakes if each.college == college), None)
        if found is None:
            namesakes.append(wanted)
        return found or wanted


def _key(class_name: str) -> str:
    return plain(class_name).removesuffix("班")
