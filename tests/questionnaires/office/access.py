from tests.roles import OFFICE


def urls(campus):
    whole_form = ("arrange_form", "preview_form", "points", "new_question", "new_section")
    pages = {
        "editor": (OFFICE,),
        **dict.fromkeys(whole_form, (OFFICE, campus.round.pk)),
        "edit_question": (OFFICE, campus.round.pk, "debt"),
        "edit_section": (OFFICE, campus.round.pk, "family"),
    }
    return {f"questionnaires:{name}": page for name, page in pages.items()}
