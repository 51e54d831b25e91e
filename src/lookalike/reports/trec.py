"""Write an evaluation in the formats that trec_eval reads."""

import os
from pathlib import Path
from urllib.parse import quote

import numpy as np

from lookalike.evaluation.evaluate import Evaluation
from lookalike.reports.outputs import replacing


def write_trec(evaluation: Evaluation, folder: Path) -> None:
    """Write `qrels.txt` and a `.run` file for each method. Ids are percent-encoded paths."""
    roots, judgements = evaluation.folders, evaluation.judgements
    top = os.path.join(roots[0], "") if len(roots) == 1 else ""
    paths = (str(file.path).removeprefix(top).replace(os.sep, "/") for file in evaluation.files)
    ids = [quote(os.fsencode(path)) for path in paths]
    with replacing(folder / "qrels.txt") as stream:
        for query in judgements.queries:
            gains = judgements.gains(query)
            relevant = (x for x in np.flatnonzero(gains) if x != query)
            stream.writelines(f"{ids[query]} 0 {ids[x]} {gains[x]}\n".encode() for x in relevant)
    for name, run in evaluation.runs.items():
        tag = quote(name, safe="")
        with replacing(folder / f"{tag}.run") as stream:
            for query, found in zip(judgements.queries, run.tops, strict=True):
                # trec_eval sorts by score and breaks ties by name, so scores mirror ranks.
                stream.writelines(
                    f"{ids[query]} Q0 {ids[x]} {rank} {len(found) + 1 - rank} {tag}\n".encode()
                    for rank, x in enumerate(found.tolist(), 1)
                )
