"""What only large collections use: regions of the graph, sorted runs and the indexes."""

import numpy as np
import pytest

from lookalike import Auto, Query
from lookalike.derived import compressed, part_index, runs
from lookalike.descriptors.distances import unit
from lookalike.descriptors.parts import sign_bits
from lookalike.ranking import diffusion, inside, shortlist
from lookalike.ranking.neighbours import with_lists
from lookalike.ranking.parts import PartTable
from lookalike.store.arrays import Draft

CLASSES = np.arange(1500) % 50


@pytest.fixture
def centres():
    return np.random.default_rng(0).standard_normal((50, 64))


@pytest.fixture
def large(centres, snapshot_of, monkeypatch):
    monkeypatch.setattr(diffusion, "WHOLE_GRAPH", 100)
    monkeypatch.setattr(shortlist, "SCANNED", 100)
    monkeypatch.setattr(inside, "SCANNED", 100)
    noise = np.random.default_rng(1).standard_normal((1500, 64))
    return with_lists(snapshot_of(meaning=centres[CLASSES] + 0.7 * noise + 1))


def test_a_filter_applies_before_the_region_is_chosen(large):
    query = Query([large.example(0)])
    far = np.sort(Auto().rank(query, large).rows[-300:])
    ranking = Auto().rank(query, large, far, k=10)
    assert set(ranking.rows) <= set(far) and len(ranking.rows) == 10
    assert all("neighbours" in ranking.note(row).support for row in ranking.rows.tolist())
    assert ranking.scores[0] > 0.5


def test_words_go_through_the_index(large, centres, monkeypatch):
    query = Query(hints={"meaning": unit(centres[7] - 0.3)})
    exact = Auto().rank(query, large)
    assert (CLASSES[exact.rows[:30]] == 7).all()
    assert Auto().rank(query, large, k=150).rows.tolist() == exact.rows[:150].tolist()
    stored = compressed.StoredIndex("words", 1500, compressed.build_index(large, None))
    large.index, asked = compressed.CompressedIndex(stored, large), []
    along = large.index.along
    monkeypatch.setattr(large.index, "along", lambda *x: asked.append(x) or along(*x))
    assert set(Auto().rank(query, large, k=30).rows) == set(exact.rows[:30]) and asked


def test_runs_hold_every_number_and_stay_few(tmp_path):
    draft, random, added = Draft(tmp_path), np.random.default_rng(0), []
    added.append(random.integers(0, 2**62, 9000))
    runs.add_to_runs(draft, "n", added[0])
    first = draft.file_of("n:0")
    for size in random.integers(0, 40, 60):
        added.append(random.integers(0, 2**62, size))
        runs.add_to_runs(draft, "n", added[-1])
    found = runs.runs_of(draft, "n")
    assert len(found) <= 5 and all((np.diff(run) >= 0).all() for run in found)
    assert sorted(np.concatenate(found)) == sorted(np.concatenate(added))
    assert draft.file_of("n:0") == first


def test_the_index_of_parts_finds_what_a_scan_finds(large, centres, tmp_path, monkeypatch):
    monkeypatch.setattr(part_index, "LEAST_ROWS", 1000)
    monkeypatch.setattr(part_index, "PROBED", 1500)
    random = np.random.default_rng(2)
    kinds = random.integers(1, 50, (1500, 4))
    kinds[::100, 2] = 0
    bits = sign_bits(centres[kinds] + 0.4 * random.standard_normal((1500, 4, 64)))
    draft = Draft(tmp_path)
    for piece in np.split(bits, [900, 1200]):
        draft.append("part bits", piece)
        part_index.refresh_part_index(draft)
    propose, sought = part_index.part_index(draft), unit(centres[:1])
    assert len(propose(sought[0])) < kinds.size / 3
    large.parts = PartTable(bits, np.zeros((1500, 4, 4), np.uint8), propose)
    ranking = Auto().rank(Query([large.example(1)], sought=sought), large, k=15)
    assert sorted(ranking.rows) == list(range(0, 1500, 100))
