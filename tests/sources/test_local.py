"""Which local files a source stands for, and the checksums that pin and record them."""

import hashlib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from morphbench.config.study import SourceConfig
from morphbench.planning.sources import Locator
from morphbench.report.listings import sources
from morphbench.sources.documents import documents
from morphbench.sources.download import fetch
from morphbench.sources.source import sources_of

SHA = hashlib.sha256(b"one").hexdigest()


@pytest.fixture(autouse=True)
def _at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("MORPHBENCH_MIRROR", raising=False)


def fetched(*given, mirror=None):
    """The sources as jobs read them, and a run that has fetched them."""
    locate = Locator("results", generated=False)
    located = sources_of(locate([SourceConfig(**source) for source in given]))
    records = [
        {
            "rule": "fetch",
            "wildcards": {"file": file},
            "result": fetch(pin, Path("results/sources", file), Path("cache"), mirror),
        }
        for file, pin in locate.downloads.items()
    ]
    study = {"sources": locate.describe_sources()}
    return located, SimpleNamespace(study=study, records=records)


def texts(source):
    return [document.text() for document in documents(fetched(source)[0])]


def checksums(*given, **options):
    return [row[-1] for row in sources(fetched(*given, **options)[1]).rows]


@pytest.mark.parametrize("path", [".cache/news", ".cache/news/*", ".cache/news/**", "~/.cache/news/**/*.txt"])
def test_only_what_is_hidden_below_the_source_is_skipped(write, path):
    for name in ("a/1.txt", "b/1.txt", ".svn/1.txt", "a/.cache/x/1.txt", "b/.DS_Store"):
        write(f".cache/news/{name}", name)
    assert texts({"path": path}) == ["a/1.txt", "b/1.txt"]


@pytest.mark.parametrize("members", [[], ["*.txt"]])
@pytest.mark.parametrize("path", ["data/a.txt", "data/*.txt", "data", "data\\a.txt", "~/data/a.txt"])
def test_a_path_that_works_can_be_pinned(write, path, members):
    write("data/a.txt", "one")
    source = {"path": path, "members": members}
    assert checksums(source) == [SHA]
    assert texts(source) == texts(source | {"sha256": SHA}) == ["one"]
    # Snakemake takes the pin's path as an input file.
    assert fetched(source | {"sha256": SHA})[1].records[0]["result"]["place"].endswith("data/a.txt")


def test_each_choice_of_an_archives_members_has_its_own_checksum(write):
    with zipfile.ZipFile(write("mirror/example.org/a.zip", "").paths[0], "w") as archive:
        archive.writestr("a.txt", "one")
        archive.writestr("b.txt", "two")
    remote, local = (
        checksums(*(place | {"members": [name]} for name in ("a.txt", "b.txt")), mirror="mirror")
        for place in ({"url": "https://example.org/a.zip"}, {"path": "mirror/example.org/a.zip"})
    )
    assert remote == local
    assert remote[0] == hashlib.sha256(f"{SHA}  a.txt\n".encode()).hexdigest() != remote[1]


def test_a_folders_checksum_follows_the_files_that_are_read_and_not_its_place(write):
    def checksum(folder, text, notes):
        for name, content in {"a/1.txt": "one", "b/1.txt": text, "README.md": notes}.items():
            write(f"{folder}/{name}", content)
        return checksums({"path": folder})

    assert checksum("here", "two", "x") == checksum("over/there", "two", "y") != checksum("other", "three", "x")
