"""What a merchant's name or category says that it sells."""

import re
import unicodedata

from hardship.vocabulary import MerchantKind

# Chinese words match anywhere; English ones as whole words, singular or plural.
_WORDS = {
    MerchantKind.MEALS: """
        食堂 餐厅 餐饮 餐馆 餐费 餐吧 饭堂 饭厅 饭店 饭馆 食府 食苑 食园 美食 膳食 伙食 快餐 早餐 午餐 晚餐
        中餐 西餐 套餐 汉餐 就餐 用餐 小吃 小炒 面馆 面食 拉面 米线 米粉 水饺 饺子 盖饭 麻辣烫 主食 风味
        canteen cafeteria dining restaurant refectory eatery meal food kitchen noodle
    """,
    MerchantKind.SHOP: """
        超市 商店 商场 商贸 便利 小卖 卖部 百货 商品 购物 水果 果品 面包 西点 饮品 奶茶 咖啡 售货 文具 书店
        shop store supermarket market mart minimart grocery vending bakery coffee bookstore retail
    """,
    MerchantKind.LIBRARY: "图书馆 图书 借阅 阅览 library libraries",
    MerchantKind.HEALTH: """
        医院 医务 医疗 校医 门诊 诊所 诊室 药房 药店 药品 药费 卫生所 卫生院 卫生室 卫生服务 保健 体检 挂号
        心理 口腔 牙科 hospital clinic pharmacy pharmacies drugstore chemist medical health infirmary
        dental dentist counselling counseling
    """,
    MerchantKind.OTHER: """
        开水 热水 水房 水控 饮水 水费 淋浴 浴室 浴池 洗浴 澡堂 洗衣 洗衣店 校车 班车 公交 文印 打印 复印
        打印店 电费 电控 购电 网费 机房 上机 教务 理发 体育 游泳 健身
        water shower bath bathhouse laundry bus shuttle print printing copy electricity internet barber
        gym sport
    """,
}
_HALAL_WORDS = "清真 回民 回族 民族餐 民族食堂 民族风味 穆斯林 清餐 halal muslim kosher"


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(
        "|".join(rf"(?<![a-z]){word}s?(?![a-z])" if word.isascii() else word for word in words.split())
    )


_PATTERNS = {kind: _pattern(words) for kind, words in _WORDS.items()}
_HALAL = _pattern(_HALAL_WORDS)


def kinds_named(text: str | None) -> list[MerchantKind]:
    """The kinds that the text's words name, in the order they appear."""
    plain = _plain(text)
    found = [(match.end(), kind) for kind, words in _PATTERNS.items() for match in words.finditer(plain)]
    return [kind for _, kind in sorted(found)]


def names_a_religion(text: str | None) -> bool:
    return _HALAL.search(_plain(text)) is not None


def _plain(text: str | None) -> str:
    return unicodedata.normalize("NFKC", text or "").casefold()
