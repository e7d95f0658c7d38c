from functools import partial

import pytest
from sklearn import config_context

from hardship import FScoreSelector
from hardship.estimators import duelist
from hardship.screening import answer_members, degrees, members, unlike


@pytest.fixture(scope="module", autouse=True)
def _short_searches(request):
    """The same models, with fewer trees and trials. On a small campus these are nearly all of the time."""
    checked_elsewhere = "estimators" not in request.path.name
    with pytest.MonkeyPatch.context() as patch, config_context(skip_parameter_validation=checked_elsewhere):
        patch.setattr(duelist, "TREES", 3)
        patch.setattr(degrees, "TREES", 5)
        patch.setattr(unlike, "TREES", 20)
        patch.setattr(answer_members, "PENALTIES", (0.1, 1.0))
        patch.setattr(members, "FScoreSelector", partial(FScoreSelector, cv=2, patience=1))
        yield
