def register() -> None:
    """Make the office's imports known."""
    from apps.questionnaires.office.imports.storing import forget_replaced
    from apps.questionnaires.signals import application_withdrawn
    from apps.tables import registry

    registry.register("answers", "apps.questionnaires.office.imports.answers.AnswersImporter")
    registry.register("special-groups", "apps.questionnaires.office.imports.agency.AgencyImporter")
    application_withdrawn.connect(forget_replaced)
