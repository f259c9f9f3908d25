"""Fits the trees of src/formats/extract/html/model.txt to the features that the Rust code emits.

    cargo build --release --features training --example extraction
    pip install lightgbm==4.7.0 numpy
    python scripts/training/extractor.py SET...

A SET is a folder with `pages/SITE/*.html` and a `gold.json` that maps each page's path under `pages`
to its main `text`, or to snippets that the main text is `with` and `without`. The scores that are
printed are of sites left out of the training, five folds in turn. The six sets of docs/benchmarks.md, in any
order, give the shipped model byte for byte. A change to the rules or the features needs a new run.
"""

import json
import re
import subprocess
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy

ROOT = Path(__file__).resolve().parents[2]
FOLDS = 5
TREES = 120
# A page with snippets labels only a few of its blocks, and a page with a gold text all of them.
SNIPPET_WEIGHT = 6
SETTINGS = {
    "objective": "binary",
    "max_depth": 4,
    "num_leaves": 16,
    "learning_rate": 0.08,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.5,
    "lambda_l2": 10,
    "boost_from_average": False,
    "use_missing": False,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}
Json = dict[str, Any]


@dataclass
class Page:
    group: str
    fold: int
    gold: Json
    blocks: list[Json]


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def runs(tokens: list[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(tokens[start : start + length]) for start in range(len(tokens) - length + 1)]


def load(folder: Path) -> tuple[list[str], list[Page]]:
    gold = json.loads((folder / "gold.json").read_text())
    command = [f"{ROOT}/target/release/examples/extraction", "features", *(f"{folder}/pages/{name}" for name in gold)]
    names, *rows = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
    folds = [zlib.crc32(Path(name).parent.name.encode()) % FOLDS for name in gold]
    return names, [Page(folder.name, *page) for page in zip(folds, gold.values(), rows, strict=True)]


def examples(page: Page) -> list[tuple[list[float], bool, float]]:
    """Features, label and weight of each block that has features and that the gold speaks of."""
    found = []
    text = words(page.gold.get("text", ""))
    known = {length: set(runs(text, length)) for length in range(1, 5)}
    lines = {tuple(words(line)) for line in page.gold.get("text", "").splitlines()}
    for block in page.blocks:
        tokens = words(block["text"])
        if not block["features"] or not tokens:
            continue
        weight = min(len(tokens), 80) ** 0.7
        if text:
            own = runs(tokens, min(4, len(tokens)))
            is_inside = sum(run in known[len(run)] for run in own) > len(own) / 2
            found.append(
                (block["features"], is_inside and (len(tokens) > 3 or block["kept"] or tuple(tokens) in lines), weight)
            )
            continue
        for key in ("with", "without"):
            if any(" ".join(snippet.split()) in block["text"] for snippet in page.gold[key]):
                found.append((block["features"], key == "with", SNIPPET_WEIGHT * max(weight, 6)))
                break
    return found


def train(pages: list[Page]) -> Any:
    features, labels, weights = zip(*(example for page in pages for example in examples(page)), strict=True)
    data = lightgbm.Dataset(numpy.array(features), numpy.array(labels), weight=numpy.array(weights) / 8)
    return lightgbm.train(SETTINGS, data, TREES)


def kept_text(page: Page, model: Any) -> str:
    asked = [block["features"] for block in page.blocks if block["asked"]]
    scores = iter(model.predict(numpy.array(asked), raw_score=True) if asked and model else [])
    kept = (next(scores) > 0 if model and block["asked"] else block["kept"] for block in page.blocks)
    return " ".join(block["text"] for block, is_kept in zip(page.blocks, kept, strict=True) if is_kept)


def f1(results: list[tuple[Page, str]]) -> float:
    """Over runs of four words, averaged by page, where the gold has the text; else over all snippets."""
    precisions, recalls = [], []
    for page, text in results:
        if "text" in page.gold:
            ours, theirs = Counter(runs(words(text), 4)), Counter(runs(words(page.gold["text"]), 4))
            precisions += [(ours & theirs).total() / ours.total()] if ours else []
            recalls.append((ours & theirs).total() / max(theirs.total(), 1))
        else:
            wanted, unwanted = (
                [" ".join(part.split()) in text for part in page.gold[key]] for key in ("with", "without")
            )
            precisions += [1.0] * sum(wanted) + [0.0] * sum(unwanted)
            recalls += map(float, wanted)
    precision, recall = sum(precisions) / len(precisions), sum(recalls) / len(recalls)
    return 2 * precision * recall / (precision + recall)


def count_error(results: list[tuple[Page, str]]) -> float:
    ours = Counter(word for _, text in results for word in words(text))
    theirs = Counter(word for page, _ in results for word in words(page.gold["text"]))
    return ((ours - theirs) + (theirs - ours)).total() / theirs.total()


def written(node: Json, names: list[str]) -> str:
    if "leaf_value" in node:
        return f"{node['leaf_value']:.4f}"
    children = " ".join(written(node[side], names) for side in ("left_child", "right_child"))
    return f"{names[node['split_feature']]}<={round(node['threshold'], 5):g} {children}"


def main() -> None:
    sets = [load(Path(folder)) for folder in sorted(sys.argv[1:], key=lambda folder: Path(folder).name)]
    if not sets:
        sys.exit(__doc__)
    names, pages = sets[0][0], [page for _, some in sets for page in some]
    models = [train([page for page in pages if page.fold != fold]) for fold in range(FOLDS)]
    for _, some in sets:
        by_rules = [(page, kept_text(page, None)) for page in some]
        unseen = [(page, kept_text(page, models[page.fold])) for page in some]
        error = f", count error {count_error(unseen):.1%}" if "text" in some[0].gold else ""
        print(f"{some[0].group}: F1 by the rules alone {f1(by_rules):.3f}, on sites left out {f1(unseen):.3f}{error}")
    trees = [written(tree["tree_structure"], names) for tree in train(pages).dump_model()["tree_info"]]
    header = "# Made by scripts/training/extractor.py. One tree on each line, in prefix order."
    (ROOT / "src/formats/extract/html/model.txt").write_text("\n".join([header, *trees, ""]))


if __name__ == "__main__":
    main()
