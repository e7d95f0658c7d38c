"""The ways in which lists spell a level."""

import re
from collections.abc import Collection, Sequence

from apps.campus.imports.words import plain, vocabulary

NOT_RECOGNISED = "none"

_DEGREES = vocabulary(
    {
        "some": "一般困难 一般 一般贫困 some_hardship",
        "plain": "困难 比较困难 较困难 较为困难 贫困 hardship",
        "severe": "特别困难 特困 特别 特殊困难 特别贫困 severe_hardship severe",
        NOT_RECOGNISED: "不困难 非困难 非贫困 不贫困 无困难 未认定 不认定 不予认定 未通过 不通过 "
        "认定不通过 审核不通过 取消认定 已取消 放弃 自愿放弃 无 否 "
        "none no not_recognised not_recognized no_hardship rejected",
    }
)
# “C.家庭经济特别困难”, “(2)困难生”, “特别困难(A档)”
_DRESSED = re.compile(
    r"(\(?[a-z\d]\d?([.、:)-]|(?=[^\x00-\x7f])))?(家庭)?(经济)?(?P<word>.+?)(学生|生)?(\([a-z\d一二三四][档类级等]?\))?"
)


def recognise(words: Collection[str], level_names: Sequence[str]) -> dict[str, str]:
    """The level, or `NOT_RECOGNISED`, of each word that can have only one meaning. A code never does."""
    meanings = {word: meaning for word in words if (meaning := _meaning(word, level_names))}
    # A list that has both of these ranks them, and lists differ over which is the higher.
    bare = {word: _bare(word) for word in meanings}
    rivals = [word for word in meanings if _DEGREES.get(bare[word]) == "plain"]
    if len({bare[word] for word in rivals}) > len({meanings[word] for word in rivals}):
        return {word: meaning for word, meaning in meanings.items() if word not in rivals}
    return meanings


def is_refusal(word: str) -> bool:
    return _DEGREES.get(_bare(word)) == NOT_RECOGNISED


def _meaning(word: str, level_names: Sequence[str]) -> str | None:
    for form in (plain, _bare, _degree):
        found = [name for name in level_names if form(word) and form(name) == form(word)]
        if len(found) == 1:
            return found[0]
    return NOT_RECOGNISED if is_refusal(word) else None


def _bare(word: str) -> str:
    found = _DRESSED.fullmatch(plain(word))
    return found["word"] if found else ""


def _degree(word: str) -> str:
    return _DEGREES.get(_bare(word), "")
