"""The tables and figures of one language's scores. Each function exports its own, and returns what the page shows."""

from statistics import mean
from typing import Any

from morphbench.planning.embeddings import BASELINE
from morphbench.report.exhibits import Cell, Grid, Series, Table, panels
from morphbench.report.exports import Exports
from morphbench.report.figures import heat_map, interval_plot, labelled_plot
from morphbench.report.findings import Board, Findings, metric_label, shown
from morphbench.report.summary import answers
from morphbench.statistics.metrics import RARE_BELOW, TOP_N

_ALSO_SHOWN = ("top10", "top1_candidates", "top1_lemma", "macro_f1", "coarse_accuracy", "recall", "perplexity_known")
_BASELINES = {"classification": "the majority class", "tagging": "a word's most frequent tag", "lm": "a unigram model"}
Shown = dict[str, Any]


def _exported(grid: Grid, exports: Exports) -> Grid:
    exports.table(grid.table())
    exports.figure(grid.name, heat_map(grid))
    return grid


def _in_order(findings: Findings, board: Board) -> list[str]:
    return [name for name in findings.entrants if name in board.ranking]


def answer_table(findings: Findings, exports: Exports) -> Table:
    columns = ["Dataset", "Metric", "Best", "Score", "Not shown to be worse", "Cheapest", "Controls not beaten"]
    rows = [
        [
            *(a.board.name, metric_label(a.board.metric), a.best),
            float(shown(a.board.ranking[a.best].value, a.board.metric)),
            *(", ".join(a.close), a.cheapest, ", ".join(a.controls)),
        ]
        for a in answers(findings)
    ]
    return exports.table(Table(f"{findings.code}/answer", f"{findings.code}: the best embeddings", columns, rows))


def overview(findings: Findings, exports: Exports) -> Grid | None:
    cells = {}
    for board in findings.boards:
        leaders = findings.leaders(board)
        for name, score in board.ranking.items():
            # Most embeddings lie far above the controls, so the colours are spent on the upper end.
            cell = Cell(float(shown(score.value, board.metric)), board.relative[name] ** 2, name in leaders)
            cells[name, board.name] = cell
    rows = [name for name in findings.entrants if any(name in board.ranking for board in findings.boards)]
    title = f"{findings.code}: main scores. Bold is the best, or not shown to be worse"
    grid = Grid(f"{findings.code}/overview", title, "Embedding", rows, [b.name for b in findings.boards], cells)
    return _exported(grid, exports) if cells else None


def dataset(findings: Findings, board: Board, exports: Exports) -> Shown:
    name, metric, leaders = f"{findings.code}/scores-{board.name}", board.metric, findings.leaders(board)
    (panel,) = panels(metric, {board.name: board.ranking})
    extra = [other for other in _ALSO_SHOWN if other in board.scores]
    rows = []
    for embedding, score in board.ranking.items():
        entrant = findings.entrants[embedding]
        versus = board.versus(embedding, entrant.reference)
        gain = [entrant.reference, float(shown(versus.difference, metric)), versus.verdict] if versus else [None] * 3
        others = [float(shown(board.scores[other][embedding].value, other)) for other in extra]
        label = embedding + " †" * entrant.supervised
        rows.append([label, *panel.marks[embedding], *gain, *others, 100.0 * score.coverage, score.items, score.seeds])
    columns = ["Embedding", metric_label(metric), "Low", "High", "Against", "Difference", "Verdict"]
    columns += [*map(metric_label, extra), "Coverage", "Items", "Seeds"]
    bold = {(row, 1) for row, embedding in enumerate(board.ranking) if embedding in leaders}
    exports.table(Table(name, f"{findings.code}: {board.name} ({board.title})", columns, rows, bold))
    exports.figure(name, interval_plot(list(board.ranking), [panel], metric_label(metric), findings.entrants))
    baseline = _BASELINES.get(board.about["task"], "chance")
    return {"name": name, "board": board, "panel": panel, "extra": extra, "leaders": leaders, "baseline": baseline}


def by_frequency(findings: Findings, board: Board, exports: Exports) -> Shown | None:
    metric, measure = ("top1", "top 1") if board.about["task"] == "analogy" else ("accuracy", "accuracy of tokens")
    least = board.about["min_count"]
    bands = {"unseen": f"under {least}", "rare": f"under {RARE_BELOW}", "frequent": f"{max(least, RARE_BELOW)} or more"}
    scored = {band: board.scores[key] for band in bands if (key := f"{metric}_{band}") in board.scores}
    if not scored:
        return None
    name, names, parts = f"{findings.code}/frequency-{board.name}", _in_order(findings, board), panels(metric, scored)
    columns = ["Embedding", *(label for part in parts for label in (f"{part.label} ({part.items:,})", "Low", "High"))]
    rows = [[embedding, *(value for part in parts for value in part.marks[embedding])] for embedding in names]
    exports.table(Table(name, f"{findings.code}: {board.name}, {measure} by corpus count", columns, rows))
    exports.figure(name, interval_plot(names, parts, measure, findings.entrants))
    # The rarest band that tells the embeddings apart.
    trained = [embedding for embedding in names if not findings.entrants[embedding].control] or names
    telling = next((part for part in parts if any(part.marks[e].value >= 0.5 for e in trained)), parts[0])
    top = max(trained, key=lambda embedding: telling.marks[embedding].value)
    found = {"telling": telling, "top": top, "reference": findings.entrants[top].reference}
    return found | {"name": name, "board": board, "names": names, "panels": parts, "bands": bands, "measure": measure}


def by_section(findings: Findings, board: Board, exports: Exports) -> Grid | None:
    sections = {key.removeprefix("top1:"): scores for key, scores in board.scores.items() if key.startswith("top1:")}
    if len(sections) < 2:
        return None
    names, cells = [name for name in _in_order(findings, board) if name != BASELINE], {}
    highest = max(score.value for scores in sections.values() for score in scores.values()) or 1
    for section, scores in sections.items():
        for name in names:
            score = scores[name]
            cells[f"{section} ({score.items:,})", name] = Cell(100.0 * score.value, score.value / highest)
    name, title = f"{findings.code}/sections-{board.name}", f"{findings.code}: {board.name}, top 1 by section"
    grid = Grid(name, title, "Section (questions)", list(dict.fromkeys(row for row, _ in cells)), names, cells)
    return _exported(grid, exports) if cells else None


def top_n(findings: Findings, board: Board, exports: Exports) -> Shown | None:
    names = [name for name in _in_order(findings, board) if name != BASELINE]
    if board.about["task"] != "analogy" or not names:
        return None
    series = [Series(name, TOP_N, [100.0 * board.scores[f"top{n}"][name].value for n in TOP_N]) for name in names]
    name, title = f"{findings.code}/top-n-{board.name}", f"{findings.code}: {board.name}, answers among the first n"
    columns = ["Embedding", *(f"top {n}" for n in TOP_N)]
    exports.table(Table(name, title, columns, [[line.name, *line.y] for line in series]))
    figure = labelled_plot(series, "n", "answer among the first n (%)", findings.entrants, TOP_N)
    return {"board": board, "picture": exports.figure(name, figure)}


def cost(findings: Findings, exports: Exports) -> Shown | None:
    """Quality is the mean relative score over the datasets that all the frozen embeddings were scored on."""
    scored = {name for board in findings.boards for name in board.ranking} - {BASELINE}
    entrants = [entrant for name, entrant in findings.entrants.items() if name in scored and not entrant.finetuned]
    shared = [board for board in findings.boards if all(entrant.name in board.ranking for entrant in entrants)]
    if not entrants or not shared:
        return None
    rows = [
        [
            e.name,
            100.0 * mean(board.relative[e.name] for board in shared),
            e.seconds,
            size.get("megabytes"),
            size.get("rows"),
        ]
        for e in entrants
        for size in [findings.size(e.name)]
    ]
    columns = ["Embedding", "Quality", "Training (s)", "Size (MB)", "Rows"]
    table = Table(
        f"{findings.code}/cost", f"{findings.code}: quality and cost", columns, sorted(rows, key=lambda r: -r[1])
    )
    # The controls would push all others into a corner.
    drawn = [row for row in table.rows if not findings.entrants[row[0]].control]
    pictures = [
        exports.figure(f"{table.name}-{name}", labelled_plot(series, label, "quality", findings.entrants))
        for name, label, at in (("time", "training time (s)", 2), ("size", "model size (MB)", 3))
        if (series := [Series(row[0], [row[at]], [row[1]]) for row in drawn if row[at]])
    ]
    return {"table": exports.table(table), "pictures": pictures, "datasets": len(shared)}


def evidence(findings: Findings, exports: Exports) -> Shown:
    def each_board(show: Any) -> dict[str, Any]:
        return {board.name: found for board in findings.boards if (found := show(findings, board, exports))}

    return {
        "answer": answer_table(findings, exports),
        "overview": overview(findings, exports),
        "datasets": each_board(dataset),
        "frequency": each_board(by_frequency),
        "sections": each_board(by_section),
        "top_n": each_board(top_n),
        "cost": cost(findings, exports),
    }
