"""Figures 5, 6, 9 and 10 of Paik et al. 2008."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from lookalike.arrays import Floats, Mask
from lookalike.descriptors.rays import DIRECTIONS, count_on_rays, edge_map
from lookalike.evaluation.papers.reproduction import FigureData
from lookalike.pictures.decode import decode
from lookalike.pictures.picture import Picture
from lookalike.reports.pages import png


def draw_figures(data: FigureData) -> dict[str, bytes]:
    """Draw the four figures, and give each as a PNG file under its title."""
    pictures = [decode(path) for path in data.paths]
    return {
        "Figure 5. Two classes and their Sobel edges": png(_edges(pictures)),
        "Figure 6. Eight rays, and the edge pixels on each": png(_rays(edge_map(pictures[0]))),
        "Figure 9. The map alone": png(_precision_and_recall(*data.cells)),
        "Figure 10. 11-point precision by kind of fusion": png(_fusion(*data.fusion)),
    }


def _edges(pictures: Sequence[Picture]) -> Figure:
    figure = Figure((10, 1.8))
    for (top, bottom), picture in zip(figure.subplots(2, len(pictures)).T, pictures, strict=True):
        top.imshow(picture.rgb)
        bottom.imshow(edge_map(picture), cmap="binary")
        top.set_axis_off()
        bottom.set_axis_off()
    return figure


def _rays(edges: Mask) -> Figure:
    figure, centre = Figure((3.6, 3.6)), (len(edges) - 1) // 2
    axes = figure.subplots()
    axes.imshow(edges, cmap="binary")
    for (x, y), count in zip(DIRECTIONS, count_on_rays(edges), strict=True):
        axes.plot([centre, centre * (1 + x)], [centre, centre * (1 + y)], color="C1", linewidth=1)
        axes.text(
            centre * (1 + 1.12 * x),
            centre * (1 + 1.12 * y),
            f"{count:.0f}",
            ha="center",
            va="center",
        )
    axes.set_axis_off()
    return figure


def _precision_and_recall(ours: Floats, paper: Floats) -> Figure:
    figure, cells = Figure((5.6, 3.4)), ["0", "0+1", "0+1+2"]
    axes = figure.subplots()
    for index, name in enumerate(("Precision", "Recall")):
        values, colour = ours[..., index], f"C{index}"
        axes.errorbar(
            cells, values.mean(0), values.std(0), marker="o", color=colour, capsize=3, label=name
        )
        axes.plot(cells, paper[:, index], "--", color=colour, label=f"{name} in the paper")
    axes.set(xlabel="Cells retrieved", ylim=(0, 1))
    axes.legend(frameon=False)
    return figure


def _fusion(ours: Floats, paper: Floats) -> Figure:
    figure, places = Figure((5.6, 3.4)), np.arange(4)
    axes = figure.subplots()
    axes.bar(places - 0.2, ours.mean(0), 0.4, yerr=ours.std(0), capsize=3, label="Here")
    axes.bar(places + 0.2, paper, 0.4, color="0.75", label="In the paper")
    axes.set_xticks(places, ["No fusion", "Cell 0", "Cell 0+1", "Cell 0+1+2"])
    axes.legend(frameon=False)
    return figure
