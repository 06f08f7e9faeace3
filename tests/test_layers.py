"""Imports run one way, in the order that docs/architecture.md gives."""

import ast
from pathlib import Path

import morphbench

PACKAGE = Path(morphbench.__file__).parent
LAYERS = [
    *["masking", "errors", "optional", "ragged", "atomic", "store", "digests", "compiled", "meter", "hardware"],
    *["languages", "spelling", "sentence_splitting", "tokenise", "config"],
    *["synthetic", "sources", "corpus", "morphology", "datasets", "embeddings", "tasks"],
    *["planning", "statistics", "report", "checking", "cli", "__init__"],
]


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_module_imports_a_later_one():
    backwards = [
        (file.name, name)
        for file in PACKAGE.rglob("*.py")
        for name in imported(file)
        if name.startswith("morphbench.")
        and LAYERS.index(name.split(".")[1]) > LAYERS.index(file.relative_to(PACKAGE).parts[0].removesuffix(".py"))
    ]
    assert backwards == []
