import pytest
from data import DATA

from lookalike import Collection

pytestmark = pytest.mark.data


def test_every_file_of_the_format_suites_is_indexed():
    collection = Collection(DATA / "formats", profile="classic")
    assert collection.update().skipped == []
    files = {path for path in (DATA / "formats").rglob("*") if path.is_file()}
    assert {file.path for file in collection.pictures()} == files


@pytest.mark.parametrize(
    "pattern", ["orientation/*", "pillow/hopper_orientation_*", "pillow/rot*.avif"]
)
def test_all_orientations_find_one_another_as_copies(pattern):
    collection = Collection(DATA / "formats", profile="classic")
    collection.update()
    family = set((DATA / "formats").glob(pattern))
    assert len(family) >= 7
    for path in family:
        hits = collection.search(path, k=40)
        assert family - {path} <= {hit.path for hit in hits if hit.relation != "similar"}
