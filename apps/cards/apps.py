from django.apps import AppConfig

from apps.tables import registry as tables


class CardsConfig(AppConfig):
    name = "apps.cards"

    def ready(self) -> None:
        tables.register("card-numbers", "apps.cards.numbers.CardNumberImporter")
