"""What an uploaded file becomes: a PDF as it is, or a small JPEG that carries nothing but its pixels."""

import threading
import warnings
from io import BytesIO

from django.core.files import File
from django.utils.translation import gettext
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from apps.accounts.refusal import Refusal

MEGABYTE = 1024**2
PHOTO_MEGABYTES = 30
PDF_MEGABYTES = 10
# As decoded. A JPEG is decoded at a fraction of its size, so a 108-megapixel photo passes.
MOST_PIXELS = 52_000_000
LONGEST_SIDE = 2400
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow would warn of an ordinary 108-megapixel photo. `MOST_PIXELS` is the stricter guard.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# One photo can take half a gigabyte while it is open.
_decoding = threading.Semaphore(2)


def limits() -> str:
    message = gettext("Photos (JPEG, HEIC, PNG or WebP) up to %(photo)s MB, or PDFs up to %(pdf)s MB.")
    return message % {"photo": PHOTO_MEGABYTES, "pdf": PDF_MEGABYTES}


def too_large() -> str:
    return gettext("This file is too large.") + " " + limits()


def prepared(upload: "File[bytes]") -> tuple[bytes, bool]:
    """The bytes to keep, and whether they are a PDF. The contents decide, never the name."""
    is_pdf = upload.read(1024).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF-")
    upload.seek(0)
    if upload.size > (PDF_MEGABYTES if is_pdf else PHOTO_MEGABYTES) * MEGABYTE:
        raise Refusal(too_large())
    content = upload.read()
    if is_pdf:
        if b"%%EOF" not in content:
            raise Refusal(gettext("This PDF is cut short. Save or download it again."))
        return content, True
    try:
        with _decoding:
            return _shrunk(content), False
    except Image.DecompressionBombError:
        raise Refusal(gettext("This picture is over 50 megapixels. Take it at a lower resolution.")) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise Refusal(gettext("This file is damaged, or is not a photo or PDF.") + " " + limits()) from None


def _shrunk(content: bytes) -> bytes:
    with Image.open(BytesIO(content), formats=FORMATS) as opened:
        opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        # Converting a 16-bit scan would clip it to white.
        photo = opened.point(lambda grey: grey / 256) if opened.mode == "I;16" else opened
        photo = photo if photo.mode == "RGB" else photo.convert("RGBA")
        photo.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(photo)
    # A new image has no EXIF, XMP or comment, so where and when it was taken stay behind.
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright if upright.mode == "RGBA" else None)
    jpeg = BytesIO()
    page.save(jpeg, "JPEG", quality=82)
    return jpeg.getvalue()
