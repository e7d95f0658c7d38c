"""Every stored field, classed. Erasure and the copies work from this, and a test keeps it complete."""

from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db.models import Q, QuerySet

from apps.campus.models import Student


@dataclass(frozen=True)
class Personal:
    """A table whose rows each belong to one person. Field names are separated by spaces."""

    path: str  # The lookup from a row to its student.
    held: str = ""  # Goes into the full copy.
    private: str = ""  # The same, but never into a copy that staff make.
    internal: str = ""  # Keys, digests and other people's identities, which go into no copy.

    def whose(self, students: QuerySet[Student]) -> Q:
        if self.path == "username":
            return Q(username__in=students.values("number")) | Q(
                username__in=students.values("user__username")
            )
        return Q((f"{self.path}__in", students.values("number" if self.path == "student_number" else "pk")))


_ENROLLED = "enrolment__student"
_PLACEMENT = "college school_class major entry_year status"
_PAYABLE = "enrolment fen payment payee_number payee_name state"
_VISIT = "username user_agent ip_address http_accept path_info attempt_time"

# Erased in this order: each comes before whatever it protects.
PERSONAL = {
    "awards.Award": Personal(
        _ENROLLED,
        f"{_PAYABLE} programme tier level by_hand kept_after_leaving reason revoked_because decided_at",
        internal="quota",
    ),
    "awards.Nominee": Personal(_ENROLLED, f"{_PAYABLE} month position meals price_fen peers_price_fen"),
    "awards.OptOut": Personal("student", private="student"),
    "outcomes.Appeal": Personal(
        _ENROLLED,
        "enrolment kind made_at due_on verdict answer answered_at",
        # An objection's words could give its author away. A student's own are in their readable copy.
        internal="author text decider answerer",
    ),
    "outcomes.Notice_named": Personal(_ENROLLED, "enrolment", internal="notice"),
    "insights.Outlook": Personal(
        _ENROLLED, "enrolment last forecast low high slipping reasons miss naive_miss without_cards"
    ),
    "insights.StudyMeasures": Personal("student", "terms", internal="upload student"),
    "insights.Response": Personal(_ENROLLED, private="enrolment answers"),
    "review.FlagClosure": Personal(f"decision__{_ENROLLED}", "decision flag confirmed"),
    "review.Decision": Personal(
        _ENROLLED,
        "enrolment version stage outcome level reason ground goes_to final on_appeal prompted run at",
        internal="actor",
    ),
    "review.Progress": Personal(_ENROLLED, "enrolment stage agreed_rank"),
    "screening.RaisedFlag": Personal(_ENROLLED, "result flag", internal="run enrolment listed_rank"),
    "screening.Result": Personal(
        _ENROLLED,
        "run enrolment year_group assessed listed_rank suggested_rank need pool rank points second_opinion "
        "evidence reasons checks figures monthly stand_ins",
    ),
    "questionnaires.Replaced": Personal(
        f"application__{_ENROLLED}", "application version answers status source submitted_at", "", "upload"
    ),
    "questionnaires.Attachment": Personal(
        f"application__{_ENROLLED}",
        private="application question name is_pdf size added_at in_draft submitted",
        internal="digest",
    ),
    "questionnaires.Application": Personal(
        _ENROLLED,
        "enrolment version answers status source consented_at submitted_at changed_at return_note",
        private="draft",
        internal="revision",
    ),
    "questionnaires.AgencyEntry": Personal(_ENROLLED, "enrolment group agency", internal="upload"),
    "committee.Listing": Personal(_ENROLLED, "enrolment level decided prompted"),
    "committee.ImportedLevel": Personal(_ENROLLED, "enrolment level", internal="source"),
    "grades.Transcript": Personal("student", "attempts summaries", internal="upload student"),
    "cards.CardNumber": Personal("student_number", "card student_number", internal="upload"),
    "axes.AccessAttempt": Personal("username", f"{_VISIT} failures_since_start", "", "get_data post_data"),
    "axes.AccessFailureLog": Personal("username", f"{_VISIT} locked_out"),
    "axes.AccessLog": Personal("username", f"{_VISIT} logout_time", internal="session_hash"),
    "accounts.Notification": Personal("user__student", "message at read_at", internal="user href mail_due"),
    "campus.ActivationCode": Personal("student", "expires_at", internal="student digest"),
    # Emptied rather than deleted, since audit entries must go on saying that one account did these things.
    "accounts.User": Personal(
        "student", "username name email role is_active last_login", internal="password password_is_temporary"
    ),
    "campus.Enrolment": Personal("student", f"round {_PLACEMENT}", internal="student"),
    "campus.Student": Personal(
        "pk", f"number name sex {_PLACEMENT}", private="declined_cards", internal="user national_id_digest"
    ),
}

# Free text that can name a student in passing: see `erasure.mentions`.
MENTIONS = {
    "cards.CardFile": "name",
    "jobs.Job": "error",
    "sessions.Session": "session_data",
    "tables.Import": "file_name source answers findings left_out layouts receipt",
}

# About staff, groups or the installation, or kept after an erasure on purpose.
IMPERSONAL = {
    "accounts.AuditEntry": "at actor action subject_type subject_id detail",
    "api.Push": "token upload created_at is_settled",
    "api.Token": "user name scope digest created_at expires_at used_at revoked_at",
    "auth.Group": "name",
    "auth.Group_permissions": "group permission",
    "auth.Permission": "name content_type codename",
    "awards.Payment": "programme month made_at actor purpose count fen",
    "awards.Programme": "round name unit total by_points",
    "awards.Quota": "programme college share used",
    "awards.SubsidyMonth": "round first_day budget_fen fen paid_fen meals cheapest_percent sexes_apart "
    "term_days meals_needed regulars",
    "awards.Tier": "programme name fen level",
    "axes.AccessAttemptExpiration": "access_attempt expires_at",
    "campus.College": "name",
    "campus.College_staff": "college user",
    "campus.Level": "round rank name",
    "campus.Round": "name year starts_on ends_on hide_suggestions closed_at cards_from cards_to meal_hours",
    "campus.SchoolClass": "college name",
    "campus.SchoolClass_counsellors": "schoolclass user",
    "cards.CardFile": "upload stored_as digest rows rows_by_day rows_by_type stated_sign",
    "cards.Merchant": "name category sales customers typical_fen mealtime_share inferred_kind basis "
    "corrected_kind",
    "cards.MerchantSurvey": "version",
    "cards.RowType": "name meaning",
    "committee.CommitteeList": "round imported marked_complete",
    "committee.ImportedList": "upload round replaces_earlier",
    "contenttypes.ContentType": "app_label model",
    "insights.Report": "topic round scope viewer finished_at data",
    "insights.Survey": "round is_open",
    "jobs.Job": "kind arguments key actor language state claim progress step created_at touched_at ended_at",
    "otp_totp.TOTPDevice": "user name confirmed throttling_failure_timestamp throttling_failure_count "
    "created_at last_used_at key step t0 digits tolerance drift last_t",
    "outcomes.Notice": "round circle details posted_at ends_at",
    "outcomes.Release": "round at answer_days",
    "outcomes.Template": "name workbook sheet first_row footer_row language",
    "outcomes.TemplateColumn": "template position heading source translations longest",
    "privacy.KeptRefusal": "digest cards subsidy",
    "privacy.LegalBasis": "ground statement contact actor recorded_at",
    "privacy.Retention": "upload_days card_months attachment_months round_months notification_months "
    "audit_months changed_at purged_as_of",
    "questionnaires.FormVersion": "round number definition",
    "questionnaires.Intake": "round opened_at",
    "questionnaires.PointsSheet": "round rules",
    "review.Stage": "round number name deadline",
    "screening.Options": "round overlooked_percent other_flags_percent second_look_from_cards sample_size "
    "assessed",
    "screening.Run": "round actor finished_at taught_by cards_from cards_to settings inputs report peers",
    "screening.Study": "run finished_at tables",
    "sessions.Session": "session_key expire_date",
    "signon.CampusSignOn": "user",
    "tables.Import": "kind round_name actor stage job created_at committed_at",
}


def rows_of(label: str, students: QuerySet[Student]) -> QuerySet[Any]:
    model = {each._meta.label: each for each in apps.get_models(include_auto_created=True)}[label]
    return model._base_manager.filter(PERSONAL[label].whose(students))
