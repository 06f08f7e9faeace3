"""The report's plain tables: the claims, the examples and the provenance."""

import platform
from collections import Counter
from importlib.metadata import version
from typing import Any

from morphbench.config.study import SourceConfig
from morphbench.datasets.overlap import CHECKED, OVERLAPS
from morphbench.errors import UserError
from morphbench.optional import is_installed
from morphbench.planning.records import Run
from morphbench.planning.sources import local_files
from morphbench.report.claims import Claim, Judgement, Part
from morphbench.report.exhibits import Table
from morphbench.report.findings import Findings, shown
from morphbench.sources.download import local_checksum
from morphbench.sources.source import Source

_PACKAGES = (
    *("morphbench", "snakemake", "numpy", "scipy", "numba", "torch", "transformers"),
    *("sentencepiece", "gensim", "fasttext", "morfessor", "akana", "pymorphy3", "simplemma", "matplotlib"),
)
_SPLITS = ("train", "dev", "test", "questions")
_MEASURED = {
    "lemma_accuracy": "Lemmas right",
    "feats_accuracy": "Noun features right",
    "boundary_f1": "Morph boundaries, F1",
    "word_accuracy": "Words segmented exactly",
}
Judged = tuple[Claim, list[Part], dict[str, Judgement]]
"""A claim, its parts, and each language's judgement."""


def claim_figure(value: float | None, metric: str) -> float | int | None:
    return None if value is None else int(value) if metric == "rows" else float(shown(value, metric))


def verdicts(claims: list[Judged], codes: list[str]) -> Table:
    rows = [
        [number, claim.paper, claim.says.replace("`", ""), *(judged[code].wording for code in codes)]
        for number, (claim, _, judged) in enumerate(claims, 1)
    ]
    return Table("claims", "The papers' claims", ["No.", "Paper", "Claim", *codes], rows)


def claim_figures(claims: list[Judged], code: str) -> Table:
    rows = [
        [
            *(number, part.measure.label, trial.dataset, name),
            *(claim_figure(of.get(name), part.measure.metric) for of in (trial.figures, part.measure.figures)),
            trial.wording,
        ]
        for number, (_, parts, judged) in enumerate(claims, 1)
        for part, trials in zip(parts, judged[code].trials, strict=True)
        for trial in trials
        for name in trial.figures
    ]
    columns = ["Claim", "Measure", "Dataset", "Embedding", "Ours", "Paper", "Outcome"]
    return Table(f"{code}/claims", f"{code}: our figures and the papers'", columns, rows)


def embeddings(languages: list[Findings]) -> Table:
    entrants = {name: entrant for findings in languages for name, entrant in findings.entrants.items()}
    rows: list[list[Any]] = [[name, entrant.description] for name, entrant in entrants.items()]
    return Table("embeddings", "The embeddings", ["Embedding", "What it is"], rows)


def replies(findings: Findings) -> Table:
    examples = findings.examples
    asked = [[row[0]] for row in examples.get("words", [])] + examples.get("questions", [])
    rows = [
        [" ".join(given[:3]), name, ", ".join(found[at]) if found[at] is not None else None]
        for at, given in enumerate(asked)
        for name, found in examples["replies"].items()
    ]
    title = f"{findings.code}: nearest words and analogy answers"
    return Table(f"{findings.code}/neighbours", title, ["Probe", "Embedding", "Nearest"], rows)


def analyses(findings: Findings) -> Table:
    sentences = findings.examples.get("sentences", [])
    rows = [["probe word", *row[:4]] for row in findings.examples.get("words", [])]
    rows += [[f"sentence {number}", *row] for number, sentence in enumerate(sentences, 1) for row in sentence]
    columns = ["From", "Word", "Lemma", "Suffix", "Morphs"]
    return Table(f"{findings.code}/analyses", f"{findings.code}: sample analyses", columns, rows)


def accuracy(findings: Findings) -> Table:
    rows = [[_MEASURED.get(m, m), name, 100.0 * value, items] for name, m, value, items in findings.morphology]
    title = f"{findings.code}: accuracy of the analyser and the segmenter"
    return Table(f"{findings.code}/morphology", title, ["Measure", "Test set", "Score", "Items"], rows)


def datasets(findings: Findings) -> Table:
    rows = []
    for name, board in findings.datasets.items():
        notes = board.about["notes"]
        shares = [100 * notes[key] / notes[CHECKED] if notes.get(CHECKED) else None for key in OVERLAPS]
        remarks = ["derived from other data"] * board.about["derived"]
        remarks += ["not scored: no test items"] * (not board.ranking)
        others = (key for key in notes if key not in (*_SPLITS, CHECKED, *OVERLAPS))
        remarks += [f"{key.replace('`', '')} ({notes[key]:,})" for key in others]
        sizes = [notes.get("train"), notes.get("dev"), notes.get("test", notes.get("questions"))]
        rows.append([name, *sizes, *shares, "; ".join(remarks)])
    columns = ["Dataset", "Train", "Dev", "Test", "In corpus (%)", "In train (%)", "Notes"]
    return Table(f"{findings.code}/datasets", f"{findings.code}: the datasets", columns, rows)


def corpora(languages: list[Findings]) -> Table:
    keys = list(dict.fromkeys(key for findings in languages for key in findings.corpus))
    rows = [[findings.code, *map(findings.corpus.get, keys)] for findings in languages]
    return Table("corpora", "The corpora", ["Language", *map(str.capitalize, keys)], rows)


def missing(languages: list[Findings]) -> Table:
    rows: list[list[Any]] = [
        [findings.code, dataset, name, ", ".join(map(str, seeds))]
        for findings in languages
        for dataset, lacking in findings.missing.items()
        for name, seeds in lacking.items()
    ]
    return Table("missing", "What did not finish", ["Language", "Dataset", "Embedding", "Seeds"], rows)


def _checksum(source: SourceConfig) -> str | None:
    """None if a run that failed has yet to generate the source."""
    assert source.path
    try:
        return local_checksum(Source(local_files(source.path), source.members, source.exclude))
    except UserError:
        return None


def sources(run: Run) -> Table:
    fetched = {r["wildcards"]["file"]: r["result"]["sha256"] for r in run.records if r["rule"] == "fetch"}
    rows = []
    for entry in run.study["sources"]:
        source = SourceConfig.model_validate({key: value for key, value in entry.items() if key != "file"})
        place, members = source.url or source.path, ", ".join(source.members)
        digest = source.sha256 or (fetched.get(entry["file"]) if source.url else _checksum(source))
        rows.append([f"{place} ({members})" if members else place, source.cite, source.licence, digest])
    return Table("sources", "The sources", ["Source", "Credit", "Licence", "SHA-256"], rows)


def list_encoders(run: Run) -> Table:
    records = (record for record in run.records if record["rule"] == "fetch_encoder")
    rows = [[r["wildcards"]["embedding"], r["result"]["model"], r["result"]["revision"]] for r in records]
    return Table("encoders", "The encoders", ["Embedding", "Model", "Commit, or SHA-256 of its files"], rows)


def list_devices(run: Run) -> Table:
    job_counts = Counter((record["device"], record["rule"]) for record in run.records)
    rows: list[list[Any]] = [[device, rule, count] for (device, rule), count in sorted(job_counts.items())]
    return Table("devices", "Where the jobs ran", ["Device", "Rule", "Jobs"], rows)


def versions() -> Table:
    rows: list[list[Any]] = [["Python", platform.python_version()]]
    rows += [[name, version(name)] for name in _PACKAGES if is_installed(name)]
    return Table("versions", "Versions, when the report was written", ["Package", "Version"], rows)
