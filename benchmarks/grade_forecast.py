"""Xu 2022's comparison under nested cross-validation: G3 ÷ 20, predicted without G2.

    python benchmarks/grade_forecast.py student-mat.csv student-por.csv --seeds 3

The files are Cortez and Silva's. Each seed draws its own five outer folds. Every search sees the training
fold alone, and judges the same number of candidates over the same ranges. Needs the `bench` extra.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from niapy.algorithms.basic import FireflyAlgorithm, GeneticAlgorithm, ParticleSwarmAlgorithm
from niapy.problems import Problem
from niapy.task import Task
from sklearn.linear_model import RidgeCV
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from hardship.estimators.duelist import RANGES, DuelistSVR, Floats, RelevanceScaler
from hardship.estimators.duels import DUELISTS

Error = Callable[[Floats], float]


class Genes(Problem):  # type: ignore[misc]
    def __init__(self, error: Error, features: int) -> None:
        super().__init__(len(RANGES) + features, 0, 1)
        self.error = error

    def _evaluate(self, genes: Floats) -> float:
        return self.error(genes)


class LibrarySVR(DuelistSVR):
    algorithm: Any

    def _search(self, error: Error, features: int, rng: np.random.Generator) -> Floats:
        task = Task(Genes(error, features), max_evals=self.evaluations)
        genes, _error = self.algorithm(population_size=DUELISTS, seed=int(rng.integers(2**31))).run(task)
        assert task.evals == self.evaluations
        return np.asarray(genes)


class GeneticSVR(LibrarySVR):
    algorithm = GeneticAlgorithm


class FireflySVR(LibrarySVR):
    algorithm = FireflyAlgorithm


class SwarmSVR(LibrarySVR):
    algorithm = ParticleSwarmAlgorithm


class GridSVR(DuelistSVR):
    def _search(self, error: Error, features: int, rng: np.random.Generator) -> Floats:
        side = int(self.evaluations ** (1 / 3))
        axes = (np.linspace(0, 1, steps) for steps in (side, self.evaluations // side**2, side))
        grid: list[Floats] = [np.r_[point, np.ones(features)] for point in product(*axes)]
        return min(grid, key=error)


def directly_determined(X: Floats, y: Floats) -> SVR:
    """Cherkassky and Ma's C and ε, with the noise estimated from five neighbours."""
    n, k = len(y), 5
    residuals = y - KNeighborsRegressor(k).fit(X, y).predict(X)
    noise = np.sqrt(n**0.2 * k / (n**0.2 * k - 1) * np.mean(residuals**2))
    return SVR(C=abs(y.mean()) + 3 * y.std(), epsilon=3 * noise * np.sqrt(np.log(n) / n))


def contenders(X: Floats, y: Floats, seed: int) -> Iterator[tuple[str, Any, Any]]:
    """A name, a fitted scaler and an unfitted model."""
    standard, relevance = StandardScaler().fit(X), RelevanceScaler(seed).fit(X, y)
    search: dict[str, Any] = {"rescale": False, "random_state": seed}
    network = MLPRegressor(hidden_layer_sizes=(32, 16, 8), alpha=1, max_iter=1000, random_state=seed)
    yield "Tree, depth 5", standard, DecisionTreeRegressor(max_depth=5, random_state=seed)
    yield "Ridge", standard, RidgeCV(np.logspace(-2, 4, 13))
    yield "Neural network", standard, network
    yield "Default SVR, standardised only", standard, SVR()
    yield "Improved duelist, standardised only", standard, DuelistSVR(**search)
    yield "Default SVR", relevance, SVR()
    yield "Direct determination", relevance, directly_determined(relevance.transform(X), y)
    yield "Grid search", relevance, GridSVR(**search)
    yield "Genetic algorithm", relevance, GeneticSVR(**search)
    yield "Firefly algorithm", relevance, FireflySVR(**search)
    yield "Particle swarm", relevance, SwarmSVR(**search)
    yield "Plain duelist", relevance, DuelistSVR(improved=False, **search)
    yield "Improved duelist", relevance, DuelistSVR(**search)


def compare(path: Path, seeds: int) -> pd.DataFrame:
    table = pd.read_csv(path, sep=";")
    X = pd.get_dummies(table.drop(columns=["G2", "G3"]), drop_first=True).to_numpy(float)
    y = table["G3"].to_numpy() / 20
    guesses: dict[str, Floats] = defaultdict(lambda: np.empty((seeds, len(y))))
    seconds: dict[str, float] = defaultdict(float)
    for seed in range(seeds):
        for train, test in KFold(5, shuffle=True, random_state=seed).split(X):
            for name, scaler, model in contenders(X[train], y[train], seed):
                started = time.process_time()
                model.fit(scaler.transform(X[train]), y[train])
                guesses[name][seed, test] = model.predict(scaler.transform(X[test]))
                seconds[name] += time.process_time() - started
    errors = pd.DataFrame({name: [mean_squared_error(y, row) for row in guesses[name]] for name in guesses})
    return errors.agg(["mean", "min", "max"]).T.assign(cpu_per_fit=pd.Series(seconds) / (5 * seeds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for path in arguments.files:
            print(path.name, compare(path, arguments.seeds).round(4).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
