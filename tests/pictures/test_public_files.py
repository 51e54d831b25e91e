import pytest
from data import DATA

from lookalike import Collection, read_picture

pytestmark = pytest.mark.data


def test_every_file_of_the_format_suites_is_indexed():
    collection = Collection(DATA / "formats", profile="classic")
    assert collection.update().skipped == []
    files = {path for path in (DATA / "formats").rglob("*") if path.is_file()}
    assert {file.path for file in collection.pictures()} == files


@pytest.mark.parametrize(
    "pattern", ["orientation/*", "pillow/hopper_orientation_*", "pillow/rot*.avif"]
)
def test_all_orientations_are_read_upright_and_find_one_another(pattern):
    collection = Collection(DATA / "formats", profile="classic")
    collection.update()
    family = set((DATA / "formats").glob(pattern))
    assert len(family) >= 7
    upright = read_picture(min(family)).grey.astype(int)
    for path in family:
        own = read_picture(path).grey  # Each has another digit written on it.
        as_read, *flipped = (abs(x - upright).mean() for x in (own, own[::-1], own[:, ::-1]))
        assert as_read < min(flipped) / 2
        assert family - {path} <= {hit.path for hit in collection.search(path, k=20)}
