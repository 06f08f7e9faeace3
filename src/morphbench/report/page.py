"""report.html, one file that opens offline, with its tables, its figures and its summary for the terminal."""

import re
from pathlib import Path

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib import rc_context

from morphbench.planning.embeddings import BASELINE
from morphbench.planning.records import Run
from morphbench.report import listings
from morphbench.report.caveats import describe_low_coverage, describe_overlaps
from morphbench.report.claims import judge, parts_of, read_literature
from morphbench.report.entrants import Entrant
from morphbench.report.evidence import evidence
from morphbench.report.exhibits import cell_text
from morphbench.report.exports import Exports
from morphbench.report.figures import STYLE
from morphbench.report.findings import Findings, metric_label, read_findings, shown
from morphbench.report.summary import answers, duration, headline, terminal_summary

_LISTINGS = (listings.replies, listings.analyses, listings.accuracy, listings.datasets)


def _notices(run: Run, languages: list[Findings]) -> list[str]:
    config, notices = run.study["config"], []
    if "synthetic" in config:
        notices.append(
            "The data is synthetic: these scores show that the workflow runs, and say nothing of a real language."
        )
    if config["seeds"] == 1:
        notices.append("This study has one seed, so its intervals and comparisons leave out the noise of training.")
    if config["seeds"] == 2:
        notices.append("This study has two seeds, which show the noise of training only roughly. Use three or more.")
    for findings in languages:
        notices += [notice for board in findings.boards for notice in describe_low_coverage(findings.code, board)]
    if run.unfinished:
        cells = len(listings.missing(languages).rows)
        notice = f"The run did not finish, and this is a report of what did. Cells with missing results: {cells:,}."
        if cells and config["seeds"] > 1:
            notice += " One that is left with a single seed leaves out the noise of training."
        notices.insert(0, notice)
    return notices


def _environment(entrants: dict[str, Entrant]) -> Environment:
    def chip(name: str) -> Markup:
        if not (entrant := entrants.get(name)):
            return Markup("<code>{}</code>").format(name)
        kind = "chip hollow" if entrant.finetuned else "chip"
        return Markup('<span class="{}" style="--c:{}">{}</span>').format(kind, entrant.colour, name)

    def with_chips(text: str) -> Markup:
        return Markup().join(chip(part) if at % 2 else part for at, part in enumerate(re.split("`([^`]*)`", text)))

    loader = PackageLoader("morphbench.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "chip": chip,
        "chips": with_chips,
        "text": cell_text,
        "score": lambda value, metric="": cell_text(float(shown(value, metric))),
        "claimed": lambda value, metric: cell_text(listings.claim_figure(value, metric)),
        "label": metric_label,
        "duration": duration,
        "overlaps": describe_overlaps,
    }
    environment.globals |= {"baseline": BASELINE, "answers": answers, "headline": headline}
    return environment


@rc_context(STYLE)
def write_report(run: Run, input_directory: Path, output_directory: Path) -> None:
    """Write the report from the scores.csv, comparisons.csv and examples.json in `input_directory`."""
    config = run.study["config"]
    literature = read_literature()
    exports = Exports(output_directory)
    languages = [read_findings(run, code, input_directory) for code in run.study["languages"]]
    claims = [
        (claim, parts_of(claim, literature), {f.code: judge(claim, literature, f) for f in languages})
        for claim in literature.claims
    ]
    shown_of = {findings.code: evidence(findings, exports) for findings in languages}
    tables = [listings.verdicts(claims, list(shown_of)), listings.embeddings(languages)]
    for findings in languages:
        tables += [listings.claim_figures(claims, findings.code), *(listing(findings) for listing in _LISTINGS)]
    tables += [listings.corpora(languages), listings.missing(languages), listings.sources(run), listings.versions()]
    tables += [listings.list_encoders(run), listings.list_devices(run)]
    notices = _notices(run, languages)
    template = _environment({n: e for f in languages for n, e in f.entrants.items()}).get_template("report.html.jinja")
    page = template.render(
        config=config,
        config_text=yaml.safe_dump(config, allow_unicode=True, sort_keys=False),
        notices=notices,
        languages=languages,
        evidence=shown_of,
        papers=literature.papers,
        claims=claims,
        tables={table.name: exports.table(table) for table in tables if table.rows},
    )
    exports.write_document()
    (output_directory / "summary.txt").write_text(terminal_summary(languages, notices), encoding="utf-8")
    (output_directory / "report.html").write_text(page, encoding="utf-8")
