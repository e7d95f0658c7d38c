from apps.cards.models import Merchant
from tests.roles import OFFICE


def urls(campus):
    merchant = Merchant.objects.create(name="Canteen", inferred_kind="meals")
    return {
        "cards:merchants": (OFFICE,),
        "cards:correct_merchant": (OFFICE, merchant.pk),
        "cards:row_types": (OFFICE,),
    }
