from tests.review.conftest import screened, staged

__all__ = ["screened", "staged"]
