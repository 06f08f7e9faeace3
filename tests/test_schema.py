"""The JSON schema and the reference page, against the validator that they come from."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from morphbench.config.files import DEFAULTS, SCHEMA, WORKFLOW
from morphbench.config.loading import load_study, read_yaml
from morphbench.config.reference import generated
from morphbench.errors import UserError

STUDIES = sorted(set(WORKFLOW.glob("config/*.yaml")) - {DEFAULTS})


@pytest.fixture(scope="module")
def schema():
    content = json.loads(SCHEMA.read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(content)
    return Draft202012Validator(content)


def test_the_generated_files_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run `python -m morphbench.config.reference`."


def test_every_key_is_described(schema):
    models = {"Study": schema.schema} | schema.schema["$defs"]
    keys = [(name, key, value) for name, model in models.items() for key, value in model["properties"].items()]
    assert [(name, key) for name, key, value in keys if not value.get("description")] == []


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_the_shipped_studies_follow_the_schema(schema, path):
    schema.validate(read_yaml(path))


@pytest.mark.parametrize(
    ("language", "top", "valid"),
    [
        ("treebank: a.conllu", "select: {tasks: lm}", True),
        ("treebank: {train: [a, {url: 'http://h/b', members: x}]}", "mirror: null", True),
        ("morphology: {test: a}, segmentation: [a], analyser: null", "training: {dim: 5}", True),
        ("datasets: {d: {task: classification, source: a, text: 2, label: 1}}", "select:", True),
        ("pretrained: {big: a.vec}, training: {window: 2}", "embeddings: {x: {units: word, dim: 3}}", True),
        ("treebank: {test: a}", "", False),
        ("treebank: {train: {path: a, encodng: b}}", "", False),
        ("datasets: {d: {task: taging, source: a}}", "", False),
        ("training: {dim: 0}", "", False),
        ("", "seed: 1", False),
        ("", "training: {engine: glove}", False),
        ("", "training: {dim: null}", False),
    ],
)
def test_the_schema_and_the_validator_agree(schema, language, top, valid):
    study = yaml.safe_load(f"study: s\nlanguages: {{hu: {{corpus: a.txt, {language}}}}}\n{top}")
    assert schema.is_valid(study) == valid
    if valid:
        load_study(DEFAULTS, study)
    else:
        with pytest.raises(UserError):
            load_study(DEFAULTS, study)
