"""F1 of sentence ends on treebanks: the texts of their sentences that end in a final mark, joined by spaces.

python benchmarks/sentences.py PATH/TO/*-ud-test.conllu
"""

import re
import sys
from itertools import accumulate
from pathlib import Path

from morphbench.sentence_splitting import find_sentence_ends
from morphbench.spelling import clean


def main() -> None:
    for path in sorted(map(Path, sys.argv[1:]), key=lambda path: path.name):
        texts = [clean(text).strip() for text in re.findall(r"(?m)^# text = (.*)", path.read_text(encoding="utf-8"))]
        texts = [text for text in texts if re.search(r"""[.!?…]["'»”“)\]]*\Z""", text)]
        expected = {end - 1 for end in accumulate(len(text) + 1 for text in texts[:-1])}
        actual = set(find_sentence_ends(" ".join(texts), path.name.split("_")[0]))
        f1 = 200 * len(actual & expected) / max(1, len(actual) + len(expected))
        print(f"{path.name:32}{len(texts):6} sentences  F1 {f1:.1f}")


if __name__ == "__main__":
    main()
