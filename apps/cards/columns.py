"""The columns of a card export."""

from decimal import Decimal

from apps.cards.numbers import CARD_HEADINGS
from apps.tables import cleaning
from apps.tables.importer import STUDENT_NUMBER, Field
from apps.tables.phrases import phrase as _

MAX_AMOUNT = 10**10
_FLOAT_NOISE = Decimal("0.001")


def fen(amount: Decimal, cell: str, fen_per_unit: int) -> int:
    exact = amount * fen_per_unit
    if abs(exact) > MAX_AMOUNT or abs(exact - round(exact)) > _FLOAT_NOISE:
        raise cleaning.Unreadable(_("“%(value)s” is not an amount of money.") % cleaning.quoted(cell))
    return round(exact)


def _name(cell: str) -> str:
    # One spelling, so that overlapping exports agree; and no row is lost to a long name.
    return cleaning.narrow(cell)[:100]


_TIME = (
    *("交易时间", "消费时间", "交易日期时间", "发生时间", "刷卡时间", "occtime", "opdt", "transaction time"),
    *(
        "datetime",
        "timestamp",
        "date/time",
        "transtime",
        "dealtime",
        "日期时间",
        "时间",
        "time",
        "记账时间",
        "入账时间",
    ),
)
_DATE = (
    "交易日期",
    "消费日期",
    "发生日期",
    "transaction date",
    "transdate",
    "occdate",
    "日期",
    "date",
    "记账日期",
)
_AMOUNT = (
    *("交易金额", "消费金额", "交易额", "消费额", "发生额", "发生金额", "tranamt", "opfare", "money", "金额"),
    *("transaction amount", "支出金额", "支出"),
)
_DEPOSIT = ("fundmoney", "充值金额", "存款金额", "存入金额", "收入金额", "充值额", "存款额", "收入", "top-up")
_TYPE = (
    *("交易类型", "消费类别", "tranname", "交易类别", "消费类型", "交易名称", "业务类型", "流水类型"),
    *("transaction type", "类型", "type", "科目名称", "科目", "dscrp", "摘要"),
)
_MERCHANT = (
    *(
        "商户名称",
        "商户",
        "商户名",
        "交易商户",
        "mercname",
        "交易地点",
        "消费地点",
        "merchant name",
        "merchant",
    ),
    *("dept", "商家名称", "商家", "地点", "location", "终端名称"),
)
_CATEGORY = ("消费方式", "商户类别", "商户类型", "商户分类", "merchant category")
_BALANCE = (
    "余额",
    "剩余金额",
    "cardbal",
    "卡余额",
    "账户余额",
    "交易后余额",
    "卡内余额",
    "oddfare",
    "surplus",
)

FIELDS = (
    Field("number", STUDENT_NUMBER.label, STUDENT_NUMBER.headings, cleaning.identifier),
    Field("card", _("Card number"), CARD_HEADINGS, cleaning.identifier),
    Field("time", _("Date and time"), _TIME),
    Field("date", _("Date, if apart"), _DATE),
    Field("type", _("Type of row"), _TYPE, _name),
    Field("amount", _("Amount"), _AMOUNT, required=True),
    Field("deposit", _("Top-up, if apart"), _DEPOSIT),
    Field("merchant", _("Merchant"), _MERCHANT, _name),
    Field("category", _("Merchant's category"), _CATEGORY, _name),
    Field("balance", _("Balance"), _BALANCE),
)
