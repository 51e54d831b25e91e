from datetime import datetime

import pytest
from PIL import ExifTags, Image
from scenes import scene

from lookalike import Collection
from lookalike.pictures.facts import Facts, read_facts
from lookalike.store.database import Database
from lookalike.store.description import fact_columns, parse_facts
from lookalike.store.files import Files
from lookalike.store.folders import Folders


@pytest.fixture
def photo(folder):
    tags = Image.Exif()
    tags[ExifTags.Base.Model] = "Box Brownie"
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2008:10:22 23:59:30"}
    scene(7).save(folder / "photo.jpg", exif=tags)
    return folder / "photo.jpg"


def stored_facts(path):
    database = Database()
    files = Files(database).all([Folders(database).scope(str(path.parent))], ())
    return next(file.facts for file in files if file.path == str(path))


def age(decoder):
    """Make the store as a release would have left it that kept no facts."""
    database = Database()
    with database.transaction():
        database.run("UPDATE contents SET current_recipe = recipe, facts = NULL, taken = NULL")
        database.run("UPDATE contents SET decoder = ?", decoder)


def test_facts_come_back_as_they_went_in():
    facts = Facts(
        taken=datetime(1969, 7, 20, 20, 17, 40, 500), camera="Å \udc80", latitude=-0.5,
        longitude=0.0, keywords=("a", "b"), metadata_hash=b"\0\xff", is_damaged=True, decoder=9,
    )  # fmt: skip
    text, _, taken, *_ = fact_columns(facts)
    assert parse_facts(text) == facts and taken == -14182940


def test_facts_are_filled_in_without_describing_again(photo, indexed):
    assert stored_facts(photo) == read_facts(photo) and stored_facts(photo).camera == "Box Brownie"
    age(read_facts(photo).decoder)
    assert stored_facts(photo).taken is None and len(indexed.search(scene(9))) == 7
    report = indexed.update()
    assert (report.changed, report.described) == (7, 0) and indexed.update().changed == 0
    assert stored_facts(photo).taken == datetime(2008, 10, 22, 23, 59, 30)
    assert Database().run("SELECT taken FROM contents WHERE taken") == [(1224719970,)]


def test_results_of_an_older_decoder_serve_until_they_are_replaced(photo, indexed):
    scene(8, (400, 40)).save(photo.with_name("long.png"))  # The first decoder shrank it more.
    indexed.update()
    age(1)
    assert len(Collection(photo.parent).search(scene(9))) == 8
    assert indexed.update().described == 1 and indexed.update().changed == 0
    assert Database().run("SELECT sum(edition) FROM contents") == [(1,)]
    assert len(indexed.search(scene(9))) == 8
