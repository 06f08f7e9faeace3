"""Tables as LaTeX. A table needs only the booktabs package."""

import re
from collections.abc import Iterable

from morphbench.report.exhibits import Table, cell_text

_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    # After a row's end, LaTeX would read these as its options.
    | {char: f"{{{char}}}" for char in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "−": "$-$",
        "–": "--",
        "†": r"\dag{}",
    }
)
_WRAP_ABOVE, _LONGEST_RUN = 45, 24
_PREAMBLE = r"""% Compile with lualatex or xelatex.
\documentclass{article}
\usepackage[a4paper, landscape, margin=10mm]{geometry}
\usepackage{booktabs, longtable, fontspec}
\setmainfont{DejaVu Sans}
\let\tabular\longtable
\let\endtabular\endlongtable
\setlength\LTleft{0pt}
\setlength\tabcolsep{3pt}
\begin{document}
\scriptsize
"""


def escape(text: str) -> str:
    """Text that typesets as it is. A long run without spaces, such as a URL, may break."""
    runs = [re.findall(f".{{1,{_LONGEST_RUN}}}", word) for word in re.sub(r"[\x00-\x1f\x7f]", " ", text).split()]
    return " ".join(r"\allowbreak{}".join(run.translate(_ESCAPES) for run in word) for word in runs)


def tabular(table: Table) -> str:
    texts = [list(map(cell_text, row)) for row in table.rows]
    is_long = [any(len(row[at]) > _WRAP_ABOVE for row in texts) for at in range(len(table.columns))]
    wrapped = f"p{{{0.75 / max(sum(is_long), 2):.2f}\\linewidth}}"
    kinds = "".join(
        wrapped if long else "r" if right else "l" for long, right in zip(is_long, table.numeric, strict=True)
    )
    rows = [
        [f"\\textbf{{{escape(text)}}}" if (r, c) in table.bold else escape(text) for c, text in enumerate(row)]
        for r, row in enumerate(texts)
    ]
    header, *body = (" & ".join(row) + r" \\" for row in [list(map(escape, table.columns)), *rows])
    lines = [
        f"\\begin{{tabular}}{{{kinds}}}",
        r"\toprule",
        header,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join([f"% {escape(table.title)}", *lines, ""])


def document(tables: Iterable[Table]) -> str:
    parts = (f"\\subsubsection*{{{escape(table.title)}}}\n{tabular(table)}\n" for table in tables)
    return "".join([_PREAMBLE, *parts, "\\end{document}\n"])
