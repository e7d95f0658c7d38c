import pytest
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import translation


@pytest.mark.parametrize(
    ("check", "value", "said"),
    [
        (validate_password, "x7#kq", "密码太短，至少需要 10 个字符。"),
        (forms.CharField().clean, "", "此项必填。"),
        (forms.CharField(max_length=2).clean, "abc", "最多 2 字，现有 3 字。"),
        (forms.IntegerField(max_value=7).clean, "8", "不能大于 7。"),
    ],
)
def test_our_chinese_replaces_djangos(check, value, said):
    with translation.override("zh-hans"):
        with pytest.raises(ValidationError) as refused:
            check(value)
        assert refused.value.messages == [said]
