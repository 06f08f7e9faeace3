"""All sources of a corpus, streamed into one UTF-8 file with a paragraph on each line."""

from collections.abc import Iterator
from pathlib import Path

from morphbench.errors import UserError
from morphbench.sources.columns import read_columns
from morphbench.sources.conllu import read_conllu
from morphbench.sources.documents import Document, cut_at_spaces, documents
from morphbench.sources.headers import add_columns
from morphbench.sources.plain_text import read_plain_text, read_wikiextractor
from morphbench.sources.source import Source
from morphbench.sources.tables import TABLES, read_fields
from morphbench.sources.tagged_text import is_conllu
from morphbench.sources.tei import read_tei


def _read_texts(document: Document) -> Iterator[str]:
    source = document.source
    if document.format in ("wikipedia", "tei", "wikiextractor") and source.columns:
        raise document.error(f"`columns` does not apply to the format `{document.format}`. Remove it.")
    if document.format == "wikipedia":
        from morphbench.sources.wikipedia import read_wikipedia

        return read_wikipedia(document)
    if document.format == "tei":
        return read_tei(document)
    if document.format == "wikiextractor":
        return read_wikiextractor(document)
    if is_conllu(document):
        return (" ".join(token.form for token in sentence) for sentence in read_conllu(document))
    if document.format in ("conll", "conllu") or (not source.format and document.suffix in ("conll", "iob2")):
        return (" ".join(forms) for forms, _ in read_columns(document))
    if document.format in TABLES or source.columns or (source.text and not source.format):
        table = document.with_source(add_columns(source, text=source.text))
        return (text for (text,) in read_fields(table, ["text"]))
    if source.format:
        return document.lines(running_text=True)
    if document.suffix in ("xml", "html", "htm"):
        raise document.error(
            "the only markup that is read is a Wikipedia dump or TEI. Extract the text, or set `format: txt`."
        )
    # Beside its texts, a brat folder holds their annotations.
    return iter(()) if document.suffix == "ann" else read_plain_text(document)


def paragraphs(source: Source) -> Iterator[bytes]:
    """The source's text up to its `max_bytes`, as lines of UTF-8."""
    size = 0
    for document in documents([source]):
        for text in _read_texts(document):
            for paragraph in filter(str.strip, cut_at_spaces(text)):
                line = paragraph.encode(errors="ignore") + b"\n"
                yield line
                size += len(line)
                if source.max_bytes and size >= source.max_bytes:
                    return
    if not size:
        hint = ", or raise its `max_bytes`" if source.max_bytes else ""
        raise UserError(f"{source.paths[0]} holds no text. Check the `corpus` source that names it{hint}.")


def extract(sources: list[Source], out: Path) -> None:
    with out.open("wb") as stream:
        for source in sources:
            stream.writelines(paragraphs(source))
