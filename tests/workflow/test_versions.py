"""A rule whose results on fixed input change must get a new entry in `VERSIONS`.

Floating-point results differ between CPUs, so a file's fingerprint is a few random projections of its content, and is
compared within a tolerance. After raising a version, store the new fingerprints:

    UPDATE_FINGERPRINTS=1 pytest tests/workflow/test_versions.py
"""

import hashlib
import json
import os
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
import torch
from sentencepiece import SentencePieceProcessor

from morphbench.embeddings.embedding import Embedding
from morphbench.embeddings.pretrained import import_vectors
from morphbench.morphology.readings import Readings
from morphbench.planning.plan import VERSIONS
from morphbench.planning.provenance import find_records, read_record
from morphbench.store import read_json
from morphbench.tasks.evaluate import evaluate

STORED_PATH = Path(__file__).with_name("fingerprints.json")
PROJECTION_COUNT = 8
EXACT = 1e-4
FILES = {
    "synthesise": (EXACT, ["data/tr/*"]),
    "corpus": (EXACT, ["tr/corpus/*"]),
    "pieces": (EXACT, ["tr/pieces/*.model"]),
    "train_analyser": (0.05, ["tr/analyser/*"]),
    "train_segmenter": (0.05, ["tr/segmenter/*"]),
    "vocabulary": (0.05, ["tr/vocabulary/*"]),
    "measure_morphology": (0.01, ["tr/morphology.json"]),
    "dataset": (0.05, [f"tr/datasets/*/{name}*" for name in ("forms", "lemmas", "offsets", "label", "roles", "quest")]),
    "train": (0.02, [f"tr/embeddings/{name}/seed1/matrix.npy" for name in ("surface", "fasttext", "random")]),
    "encode_dataset": (0.03, ["tr/features/bert/datasets/*/*"]),
    "encode_candidates": (0.03, ["tr/features/bert/candidates/*"]),
    "baseline": (EXACT, ["tr/outcomes/*/baseline/*.npy"]),
}
"""For each rule, the relative distance that is tolerated and its files. Deleted shards are seen in later rules."""


def hash_signs(text):
    return np.unpackbits(np.frombuffer(hashlib.sha256(text.encode()).digest(), np.uint8))[:PROJECTION_COUNT] * 2.0 - 1


def project_items(counts):
    return sum((count * hash_signs(str(item)) for item, count in counts.items()), np.zeros(PROJECTION_COUNT))


def project_array(array):
    values = np.asarray(array, np.float64).ravel()
    return np.random.RandomState(0).choice([-1.0, 1.0], (PROJECTION_COUNT, len(values))) @ values


def project_file(path):
    if path.suffix == ".npy":
        return project_array(np.load(path))
    if path.suffix == ".model":
        model = SentencePieceProcessor(model_file=str(path))
        return project_items(Counter(model.id_to_piece(list(range(len(model))))))
    if path.name == "morphology.json":
        return project_array([row[2] for row in read_json(path)])
    content = read_json(path) if path.suffix == ".json" else path.read_text(encoding="utf-8").splitlines()
    return project_items(Counter(map(json.dumps, content if isinstance(content, list) else [content])))


def project_files(directory, patterns):
    paths = sorted(path for pattern in patterns for path in directory.glob(pattern) if not path.name.startswith("."))
    assert paths, patterns
    return {path.relative_to(directory).as_posix(): project_file(path) for path in paths}


def project_readings(results):
    readings = Readings(results / "tr/readings")
    counts = Counter()
    for lemma, suffix, count in zip(readings.lemma_of, readings.suffix_of, readings.counts, strict=True):
        counts[readings.lemmas[lemma], readings.suffixes[suffix]] += int(count)
    return {"tr/readings": project_items({item: count**0.5 for item, count in counts.items()})}


def project_offsets(results):
    """Use the mean lengths of the rows: one other analysis in the corpus would change all of their directions."""
    embedding = Embedding(results / "tr/embeddings/derived-aligned/seed1")
    lengths = {kind: np.linalg.norm(embedding.rows(kind), axis=1).mean() for kind in ("lemma", "suffix")}
    return {kind: np.array([length]) for kind, length in lengths.items()}


def project_evaluations(results, directory):
    """Evaluate again, in float32 and for one epoch, on the embedding that is the same on every CPU."""
    for name in ("pos", "topic", "lm", "syntactic", "pairs", "derived-odd-one-out"):
        settings = read_record(results / f"tr/outcomes/{name}/random/seed1")["settings"]
        settings["model"]["epochs"] = 1
        inputs = {"dataset": results / "tr/datasets" / name, "vocabulary": results / "tr/vocabulary"}
        evaluate(inputs | {"embedding": results / "tr/embeddings/random/seed1"}, settings, 1, directory / name)
    return project_files(directory, [f"*/{name}.npy" for name in ("predicted", "losses", "ranks", "correct")])


def project_pretrained(directory):
    directory.mkdir()
    (directory / "a.vec").write_text("IRMAK 1 2\nırmak 3 4\nKâğıt 5 6\n", encoding="utf-8")
    settings = {"source": [{"paths": [str(directory / "a.vec")]}], "spelling": {"language": "tr"}}
    import_vectors(settings, directory / "embedding")
    return project_files(directory, ["embedding/matrix.npy", "embedding/units_*"])


def find_ancestors(results):
    """Return each rule with the set of itself and all rules upstream of it."""
    records = [record for _, record in find_records(results)]
    producers = {f"$RESULTS/{record['output']}": record["rule"] for record in records}
    ancestors = defaultdict(set, pretrained={"pretrained"})
    for record in records:
        ancestors[record["rule"]] |= {record["rule"], *(producers.get(path, "synthesise") for path in record["inputs"])}
    for _ in VERSIONS:
        ancestors |= {
            rule: set().union(*(ancestors[name] for name in names)) for rule, names in list(ancestors.items())
        }
    return ancestors


def measure_distance(actual, expected):
    """Return the largest relative distance between the projections of one file."""
    if actual.keys() != expected.keys():
        return np.inf
    return max(np.linalg.norm(actual[name] - expected[name]) / (np.linalg.norm(expected[name]) or 1) for name in actual)


@pytest.fixture
def fingerprints(results, tmp_path, monkeypatch):
    """For each rule, its tolerance and the projections of each file."""
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    return {rule: (tolerance, project_files(results, patterns)) for rule, (tolerance, patterns) in FILES.items()} | {
        "readings": (0.03, project_readings(results)),
        "derive": (0.05, project_offsets(results)),
        "evaluate": (0.05, project_evaluations(results, tmp_path / "outcomes")),
        "pretrained": (EXACT, project_pretrained(tmp_path / "pretrained")),
    }


def test_results_change_only_with_a_version(results, fingerprints):
    stored = read_json(STORED_PATH)
    raised = {rule for rule, version in VERSIONS.items() if version != stored["versions"].get(rule)}
    ancestors = find_ancestors(results)
    distances = {rule: measure_distance(files, stored.get(rule, {})) for rule, (_, files) in fingerprints.items()}
    changed = [rule for rule, (tolerance, _) in fingerprints.items() if not distances[rule] <= tolerance]
    assert not [rule for rule in changed if not ancestors[rule] & raised], "Raise these in VERSIONS, or one upstream."
    if os.environ.get("UPDATE_FINGERPRINTS"):
        lines = [f'"versions": {json.dumps(VERSIONS)}']
        for rule, (_, files) in fingerprints.items():
            rounded = {name: [float(f"{value:.6g}") for value in values] for name, values in files.items()}
            lines.append(f'"{rule}": {json.dumps(rounded)}')
        STORED_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    else:
        assert not raised, "Run this test with UPDATE_FINGERPRINTS=1."
