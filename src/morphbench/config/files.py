"""Where the workflow's own files lie: in the wheel, or at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
WORKFLOW = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
DEFAULTS = WORKFLOW / "config/defaults.yaml"
SCHEMA = WORKFLOW / "config/study.schema.json"
