"""What a run has finished, and what its jobs recorded of themselves: their settings and their costs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from morphbench.planning.embeddings import BASELINE
from morphbench.planning.plan import job_key
from morphbench.planning.provenance import find_records


class Run:
    """A study's results, less the `unfinished` ones. Those may exist, left over from other settings or data."""

    def __init__(self, study: dict[str, Any], results: Path, unfinished: Iterable[str] = ()) -> None:
        self.study, self.results, self.unfinished = study, results, set(map(Path, unfinished))
        self.seeds = range(1, study["config"]["seeds"] + 1)
        self.records = [record for path, record in find_records(results) if self.has(path) and self._is_planned(record)]

    def has(self, path: Path) -> bool:
        return path not in self.unfinished

    def outcomes(self, code: str, dataset: str) -> dict[str, list[Path]]:
        """For each embedding, and for the baseline, the folders of its finished seeds."""
        finished = {name: list(filter(self.has, seeds)) for name, seeds in self._planned(code, dataset).items()}
        return {name: seeds for name, seeds in finished.items() if seeds}

    def missing(self, code: str, dataset: str) -> dict[str, list[int]]:
        """The seeds that each embedding lacks."""
        lacking = {
            name: [seed for seed, folder in enumerate(seeds, 1) if not self.has(folder)]
            for name, seeds in self._planned(code, dataset).items()
        }
        return {name: seeds for name, seeds in lacking.items() if seeds}

    def _planned(self, code: str, dataset: str) -> dict[str, list[Path]]:
        folder = self.results / code / "outcomes" / dataset
        names = [name for name, tested_on in self.study["languages"][code]["cells"] if tested_on == dataset]
        cells = {name: [folder / name / f"seed{seed}" for seed in self.seeds] for name in names}
        return cells | {BASELINE: [folder / BASELINE]}

    def _is_planned(self, record: dict[str, Any]) -> bool:
        wildcards, languages = record["wildcards"], self.study["languages"]
        return (
            self.study["jobs"].get(job_key(record["rule"], wildcards), "") == record["settings_digest"]
            and int(wildcards.get("seed", 1)) in self.seeds
            and ("shard" not in wildcards or int(wildcards["shard"]) < languages[wildcards["language"]]["shards"])
        )
