from tests.roles import ANYONE, OFFICE, OWN_STAFF, STAFF


def urls(campus):
    person, student, round = campus.counsellor.pk, campus.own.student_id, campus.round.pk
    return {
        "campus:people": (OFFICE,),
        "campus:new_person": (OFFICE,),
        "campus:person": (OFFICE, person),
        "campus:person_classes": (OFFICE, person),
        "campus:person_password": (OFFICE, person),
        "campus:students": (OFFICE,),
        "campus:new_student": (OFFICE,),
        "campus:student": (OFFICE, student),
        "campus:activation_codes": (STAFF,),
        "campus:class_slips": (STAFF,),
        "campus:student_slip": (OWN_STAFF, student),
        "activate": (ANYONE,),
        "campus:units": (OFFICE,),
        "campus:new_college": (OFFICE,),
        "campus:college": (OFFICE, campus.science.pk),
        "campus:new_class": (OFFICE,),
        "campus:class": (OFFICE, campus.physics.pk),
        "campus:rounds": (OFFICE,),
        "campus:round": (OFFICE, round),
        "campus:close_round": (OFFICE, round),
        "campus:reopen_round": (OFFICE, round),
    }
