"""Packages that pip cannot install everywhere, and the errors for features that need them."""

from importlib.util import find_spec

from morphbench.errors import UserError

_REMEDIES = {
    "gensim": "It has no wheel for Python 3.14 or newer. In a conda environment, get it with "
    "`conda install -c conda-forge python=3.14 gensim`.",
    "akana": "It has no wheel for this platform. With a Rust compiler, get it with `pip install 'akana<0.9'`.",
}


def is_installed(package: str) -> bool:
    return find_spec(package) is not None


def describe_missing(package: str, feature: str) -> str:
    """Return the message for a `feature` whose `package` is not installed, with the command that installs it."""
    return f"{feature} needs {package}, which is not installed. {_REMEDIES[package]}"


def require_package(package: str | None, feature: str) -> None:
    if package and not is_installed(package):
        raise UserError(describe_missing(package, feature))
