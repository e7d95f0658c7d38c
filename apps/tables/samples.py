"""Files to try an import with, which the demo leaves in the data folder as KIND.ext or KIND-anything.ext."""

from pathlib import Path

from django.conf import settings


def samples_of(kind: str) -> dict[str, Path]:
    paths = sorted(Path(settings.DATA_DIR, "samples").glob(f"{kind}[.-]*"))
    return {path.name: path for path in paths if path.is_file()}
