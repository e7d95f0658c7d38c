"""What each type of row means. Files keep the type as written, so a new meaning needs no new import."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from apps.cards.models import CardFile, Meaning, RowType

_IN = r"存款|充值|圈存|转账|转入|领取|存入|top.?up|deposit|recharge|reload"
_SUBSIDY = r"补助|补贴|助学金|subsid"
_BACK = r"退款|退费|退货|冲正|撤销|refund|revers"
_BUYING = r"消费|餐费|购物|purchase|consum|\bsale\b"
# These words come as parts of longer names. The first line that matches decides.
_WORDS = (
    (
        r"开户|销户|挂失|解挂|冻结|解冻|补办|补卡|换卡|退卡|更新卡|密码|取款|提现|失败|\badmin|card closure",
        Meaning.ADMIN,
    ),
    (rf"^(?=.*({_BACK}))(?!.*({_BUYING})).*({_IN}|{_SUBSIDY}|余额)", Meaning.ADMIN),  # Money in, taken back.
    (_BACK, Meaning.REFUND),
    (_BUYING, Meaning.PURCHASE),
    (_SUBSIDY, Meaning.SUBSIDY),
    (_IN, Meaning.TOPUP),
)


class Meanings:
    """Call it with a type's name. `None` is unknown: such rows are kept, and count towards nothing."""

    def __init__(self) -> None:
        self.stated = dict(RowType.objects.order_by("pk").values_list("name", "meaning"))

    def __call__(self, name: str) -> Meaning | None:
        return Meaning(self.stated[name]) if name in self.stated else suggested(name)

    def purchase_signs(self, rows_by_type: Mapping[str, list[int]]) -> tuple[int, int]:
        """How many of a file's purchases are above zero, and how many below."""
        tallies = [tally for name, tally in rows_by_type.items() if self(name) == Meaning.PURCHASE]
        return sum(tally[1] for tally in tallies), sum(tally[2] for tally in tallies)

    def purchase_sign(self, file: CardFile) -> int:
        above, below = self.purchase_signs(file.rows_by_type)
        return file.stated_sign or (-1 if below > above else 1)

    def usual_sign(self, files: Iterable[CardFile]) -> int:
        """The sign of spending in the files that hold most purchases."""
        votes = (self.purchase_sign(file) * sum(self.purchase_signs(file.rows_by_type)) for file in files)
        return -1 if sum(votes) < 0 else 1


def suggested(name: str) -> Meaning | None:
    return next((meaning for words, meaning in _WORDS if re.search(words, name, re.IGNORECASE)), None)


def rows_by_type(files: Iterable[CardFile]) -> Counter[str]:
    return sum(
        (Counter({name: tally[0] for name, tally in file.rows_by_type.items()}) for file in files), Counter()
    )
