"""The result of `compare` as the three tables of Donatelli et al. 2020."""

from typing import Any

from .comparison import PAIRS

_TREE_MEASURES = {"uf": "UF", "amf": "A/M F", "lf": "LF"}
_WORDS_OF_CONTEXT = 3


def format_comparison(result: dict[str, Any], *, n_signatures: int = 10) -> str:
    """Plain text, with the `n_signatures` commonest signatures."""
    banks = _row("", [pair.upper() for pair in PAIRS])
    graph_measures = {"directed": "directed", "undirected": "undirected"}
    changed = (f"{bank.upper()} {x:.1f}%" for bank, x in result["changed_constants"].items())
    lines = [
        f"Table 1: similarity of graphs ({result['sentences']} sentences) "
        f"and of trees ({result['trees']})",
        banks,
        *_scores("graphs", result["graphs"], graph_measures),
        *_scores("L19 trees", result["l19"], _TREE_MEASURES),
        "",
        f"Table 2: commonest unequal signatures ({result['tokens']} tokens)",
        f"{'DM/PAS/PSD':<20}{'count':>7}{'%':>7}  example",
        *map(_signature, result["signatures"][:n_signatures]),
        "",
        "Table 3: UF gained by each step, and similarity of the normalised trees",
        banks,
        *(_row(step, [f"{x[pair]:+.1f}" for pair in PAIRS]) for step, x in result["gains"].items()),
        *_scores("normalised", result["normalized"], _TREE_MEASURES),
        "",
        f"constants changed: {', '.join(changed)}",
        f"changes undone: {sum(result['undone'].values())}",
    ]
    return "\n".join(lines)


def _scores(name: str, scores: dict[str, dict[str, float]], titles: dict[str, str]) -> list[str]:
    return [
        _row(f"{name}, {title}", [f"{scores[pair][measure]:.1f}" for pair in PAIRS])
        for measure, title in titles.items()
    ]


def _row(title: str, cells: list[str]) -> str:
    return f"{title:<20}" + "".join(f"{cell:>9}" for cell in cells)


def _signature(row: dict[str, Any]) -> str:
    example = row["examples"][0]
    words, index = list(example["tokens"]), example["position"] - 1
    words[index] = f"[{words[index]}]"
    context = words[max(index - _WORDS_OF_CONTEXT, 0) : index + _WORDS_OF_CONTEXT + 1]
    return f"{row['signature']:<20}{row['count']:>7}{row['share']:>7.2f}  {' '.join(context)}"
