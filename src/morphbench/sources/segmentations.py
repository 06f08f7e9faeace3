"""Gold segmentations. Each line shows its own layout, so a source needs no `format`."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from morphbench.sources.documents import Document, documents
from morphbench.sources.headers import WORD_NAMES, describe_ambiguity
from morphbench.sources.source import Source
from morphbench.sources.tables import split_cells
from morphbench.sources.word_tables import WordTable, parse_word_list, read_word_table
from morphbench.spelling import Spelling, clean

# Morpho Challenge escapes a colon that belongs to the morph, and writes an unspoken morph as ~.
_LABEL = re.compile(r"(?<=[^\\]):.*")
_SPACED_LETTERS = re.compile(r"\S( \S)*")
_ROLES = {"word": [WORD_NAMES], "morphs": [r"(gold )?(morph(eme)?s|segment\w*|analys[ie]s)", r"morph\w*( \w+)?"]}
_MIN_ALIGNMENT_RATIO = 0.5
_MAX_ALIGNMENT_LENGTH = 200


def _morphs(analysis: str) -> list[str]:
    items = analysis.split() if " " in analysis else analysis.split("/")
    morphs = (_LABEL.sub("", item).replace("\\:", ":").removeprefix("@@") for item in items)
    return [morph for morph in morphs if morph not in ("", "~", "+", "/")]


def _parse_analyses(cell: str) -> list[list[str]]:
    return [_morphs(analysis.strip()) for analysis in cell.split(", ")]


def _parse(line: str) -> tuple[str, list[list[str]]] | None:
    """A word and its analyses, or None for a line in no known layout."""
    if "\t" in line:
        delimiter = "\t"
    elif _SPACED_LETTERS.fullmatch(line):
        morphs = [morph for morph in line.replace(" ", "").split("*") if morph]
        return ("".join(morphs), [morphs]) if morphs else None
    elif found := re.search("[;, ]", line):
        delimiter = found[0]
    else:
        return None
    word, *cells = line.split(maxsplit=1) if delimiter == " " else split_cells(line, delimiter)
    return (word, _parse_analyses(cells[0])) if cells else None


def _read_entries(document: Document) -> Iterator[tuple[int | None, str, list[list[str]]]]:
    """Yield the line number, form and analyses of each entry."""
    table = read_word_table(document, _ROLES)
    if isinstance(table, WordTable):
        if missing_roles := [role for role in _ROLES if role not in table.indices]:
            raise document.error(describe_ambiguity(missing_roles[0], []))
        for line, cells in table.rows:
            form, analyses = (clean(cells[table.indices[role]]) for role in _ROLES)
            if analyses.startswith("["):
                analyses = " ".join(parse_word_list(document, analyses, line))
            if form or analyses:
                yield line, form, _parse_analyses(analyses)
        return
    for number, raw in enumerate(table, 1):
        text = clean(raw).strip()
        if not text.strip(";,") or text.startswith("#"):
            continue
        if not (entry := _parse(text)):
            raise document.error(
                "this is not a segmentation. Write the word, a tab, and its morphs with / between them.", number
            )
        yield number, *entry


def _align_morphemes(morphemes: list[str], word: str, spelling: Spelling) -> tuple[str, ...] | None:
    """Project the boundaries of canonical `morphemes` onto `word`: `alma k` gives `almá k`.

    Return None if a boundary touches no shared letter, or if a morpheme has no letters in `word`.
    """
    if sum(map(len, morphemes)) > _MAX_ALIGNMENT_LENGTH or len(word) > _MAX_ALIGNMENT_LENGTH:
        return None
    parts = [spelling.lower(spelling.word(morpheme)) for morpheme in morphemes]
    matcher = SequenceMatcher(None, "".join(parts), spelling.lower(word), autojunk=False)
    blocks = matcher.get_matching_blocks()
    word_indices = {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
    boundaries = [0]
    for index in accumulate(map(len, parts[:-1])):
        if index in word_indices:
            boundaries.append(word_indices[index])
        elif index - 1 in word_indices:
            boundaries.append(word_indices[index - 1] + 1)
        else:
            return None
    morphs = tuple(word[start:end] for start, end in pairwise([*boundaries, len(word)]))
    return morphs if all(morphs) and " " not in word and matcher.ratio() >= _MIN_ALIGNMENT_RATIO else None


def read_segmentations(sources: Iterable[Source], spelling: Spelling) -> dict[str, list[tuple[str, ...]]]:
    """Return each normalised word with its distinct segmentations, in the order of the files."""
    gold: dict[str, list[tuple[str, ...]]] = {}
    for document in documents(sources):
        entries = list(_read_entries(document))
        # SIGMORPHON marks boundaries with @@, and lists dictionary forms that need not concatenate to the word.
        is_canonical = " @@" in document.head
        dropped_count = 0
        for line, form, analyses in entries:
            document.check_sentence(1, form, line)
            word = spelling.word(form)
            for analysis in analyses:
                morphs = _respell(analysis, word, spelling)
                if not morphs and is_canonical:
                    morphs = _align_morphemes(analysis, word, spelling)
                    dropped_count += not morphs
                elif not morphs:
                    raise document.error(
                        f"the morphs {'/'.join(analysis)!r} do not join into {form!r}. Spell each morph as "
                        "it stands in the word, or remove the line.",
                        line,
                    )
                if morphs and morphs not in gold.setdefault(word, []):
                    gold[word].append(morphs)
        if dropped_count >= sum(len(analyses) for _, _, analyses in entries):
            raise document.error("the file holds no segmentations of words. Check the path, or remove the source.")
        if dropped_count:
            print(f"{document.name}: dropped {dropped_count:,} of {len(entries):,} entries that cannot be aligned.")
    return gold


def _respell(analysis: list[str], word: str, spelling: Spelling) -> tuple[str, ...] | None:
    """The morphs as slices of the word: case can depend on position, as with Greek's final sigma."""
    if spelling.lower(spelling.word("".join(analysis))) != spelling.lower(word):
        return None
    morphs, start = [], 0
    for morph in analysis:
        end = start + len(spelling.word(morph))
        morphs.append(word[start:end])
        start = end
    return tuple(morphs)
