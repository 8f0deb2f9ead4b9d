"""Pictures of `evaluate` and `collapse`. They hold numbers only, never anybody's words."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from ..errors import BletherError
from ..markov.evaluation import Evaluation, Generation

_EVALUATION = {
    "perplexity": "Perplexity on held-out lines",
    "unknown_rate": "Held-out words that are unknown",
    "ngrams": "Distinct n-grams",
    "quote_rate": "Samples that are quotes",
}
_COLLAPSE = {
    "vocabulary": "Vocabulary",
    "rare_words": "Surviving words that people said once",
    "entropy": "Entropy of the chain, bits a word",
    "perplexity": "Perplexity on held-out human lines",
}


def plot_evaluation(rows: Sequence[Evaluation], path: Path) -> None:
    figure, panels = _panels("What more context buys and costs", "Words of context", _EVALUATION)
    for field, axes in panels.items():
        axes.plot([row.context for row in rows], [getattr(row, field) for row in rows], color="#0072b2", marker="o")
        if field.endswith("rate"):
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    _save(figure, path)


def plot_collapse(rows: Sequence[Generation], path: Path) -> None:
    figure, panels = _panels("A chain that learns from its own output", "Generation", _COLLAPSE)
    for kept, group in groupby(rows, lambda row: row.kept):
        run = list(group)
        label = f"{kept * 100:g}% human lines kept" if kept else "No human lines kept"
        colour, marker = ("#0072b2", "s") if kept else ("#d55e00", "o")
        for field, axes in panels.items():
            values = [getattr(row, field) for row in run]
            axes.plot(values, label=label, color=colour, marker=marker, markersize=4)
    figure.legend(*panels["vocabulary"].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    _save(figure, path)


def _panels(title: str, across: str, measures: dict[str, str]) -> tuple[Figure, dict[str, Axes]]:
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    panels = {field: figure.add_subplot(2, 2, number) for number, field in enumerate(measures, 1)}
    for field, axes in panels.items():
        axes.set_title(measures[field], fontsize="medium", loc="left")
        axes.set_xlabel(across)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.3)
    return figure, panels


def _save(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.set_ylim(0, 1.1 * axes.dataLim.ymax or 1)
    try:
        figure.savefig(path, dpi=110)
    except OSError as error:
        raise BletherError(f"cannot write {path}: {error.strerror}") from None
