from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.refusal import Refusal
from apps.tables import registry, services
from apps.tables.export import Column, Table, table_response
from apps.tables.forms import AnswersForm, UploadForm
from apps.tables.importer import Importer
from apps.tables.models import Import
from apps.tables.phrases import in_own_language
from apps.tables.samples import samples_of

LEFT_OUT_SHOWN = 8


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    history = Import.objects.select_related("actor", "job").defer("left_out", "receipt")
    kinds = {kind: registry.importer(kind) for kind in registry.kinds()}
    page = Paginator(history, 20).get_page(request.GET.get("page"))
    return render(request, "tables/index.html", {"kinds": kinds, "page": page})


@office_only
def new(request: SignedInRequest, kind: str) -> HttpResponse:
    importer = _importer(kind)
    rounds = importer.round_names()
    form = UploadForm(importer, initial={"round_name": request.GET.get("round") or next(iter(rounds), "")})
    if request.method == "POST":
        form = UploadForm(importer, request.POST, request.FILES)
        # The script that shows an upload's progress is told where to go, or what went wrong.
        is_scripted = request.headers.get("Accept") == "application/json"
        if form.is_valid():
            try:
                upload = services.receive(request.user, kind, **form.cleaned_data)
            except Refusal as refusal:
                form.add_error("file", str(refusal))
            else:
                return JsonResponse({"next": upload.get_absolute_url()}) if is_scripted else redirect(upload)
        if is_scripted:
            errors = (str(error) for field in form.errors.values() for error in field)
            return JsonResponse({"error": " ".join(errors)}, status=400)
    context = {
        "kind": kind,
        "importer": importer,
        "form": form,
        "rounds": rounds,
        "samples": samples_of(kind),
    }
    context["max_bytes"] = min(importer.max_bytes, settings.MAX_UPLOAD_BYTES)
    return render(request, "tables/new.html", context)


@office_only
def sample(request: SignedInRequest, kind: str, name: str) -> FileResponse:
    _importer(kind)
    if not (path := samples_of(kind).get(name)):
        raise Http404
    return FileResponse(path.open("rb"), as_attachment=True)


@office_only
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    # In one query: a job that ended between two would leave a page with no findings and no reload.
    upload = get_object_or_404(Import.objects.select_related("job"), pk=pk)
    form = AnswersForm(upload, request.POST if request.method == "POST" else None)
    if form.is_valid():
        # Nothing is imported on answers whose effect the office has not seen.
        if "confirm" in request.POST and not form.changes():
            services.confirm(request.user, upload)
        else:
            services.answer(request.user, upload, form.changes())
        return redirect(upload)
    left_out = in_own_language(upload.left_out[:LEFT_OUT_SHOWN])
    context = {"upload": upload, "report": upload.report, "form": form, "left_out": left_out}
    return render(request, "tables/detail.html", context)


@office_only
def left_out(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Import, pk=pk)
    columns = [
        Column("file", gettext("File")),
        Column("line", gettext("Line")),
        Column("reason", gettext("Reason")),
    ]
    audit.record(request.user, gettext_noop("Downloaded the rows left out"), upload)
    return table_response(Table(columns, upload.rows_left_out), f"left-out-{upload.pk}.xlsx")


@require_POST
@office_only
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    services.discard(request.user, get_object_or_404(Import, pk=pk))
    messages.success(request, gettext("The file was discarded. Nothing was changed."))
    return redirect("tables:index")


@require_POST
@office_only
def undo(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Import, pk=pk)
    services.undo(request.user, upload)
    return redirect(upload)


def _importer(kind: str) -> Importer[Any]:
    if kind not in registry.kinds():
        raise Http404
    return registry.importer(kind)
