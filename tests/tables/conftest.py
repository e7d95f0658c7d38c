from tests.imports.conftest import asked, load

__all__ = ["asked", "load"]
