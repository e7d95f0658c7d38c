import hashlib
import json


def digest(content: object, length: int = 32) -> str:
    """Runs store these to know whether their inputs have changed, so the recipe must stay as it is."""
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()[:length]
