import os
import shutil

from edits import edited
from PIL import Image
from samples import drawn, fish
from scenes import names, scene, write_scenes

from lookalike import Collection
from lookalike.duplicates.clustering import Tie, stars
from lookalike.pictures.decode import decode

WHOLE = Tie(1.0, False, False)


def grouped(pairs):
    return stars(pairs, {node: (node,) for node in range(6)}, lambda first, second: False)


def test_only_identical_files_count_as_space_to_save(folder, indexed):
    shutil.copy(folder / "0.png", folder / "again.png")
    scene(0, (160, 120)).save(folder / "small.jpg")
    indexed.update()
    [group] = indexed.duplicates()
    assert [(x.path.name, x.relation, x.edit) for x in group] == [
        ("0.png", "best", None),
        ("again.png", "identical", None),
        ("small.jpg", "copy", "resized to 50%"),
    ]
    assert group.spare_bytes == (folder / "again.png").stat().st_size
    assert Collection(folder).duplicates() == [group]


def test_links_to_one_file_are_one_file(folder, indexed):
    os.link(folder / "0.png", folder / "hard.png")
    (folder / "soft.png").symlink_to(folder / "1.png")
    indexed.update()
    assert indexed.duplicates() == []


def test_the_best_is_a_master_or_else_the_least_cropped(folder, indexed):
    scene(1).crop((0, 0, 240, 180)).resize((900, 675)).save(folder / "enlarged-crop.png")
    shapes = "".join(
        f'<circle cx="{9 + n * 37 % 83}" cy="{9 + n * 53 % 79}" r="{4 + n}" fill="#{n}8{9 - n}"/>'
        for n in range(9)
    )
    (folder / "logo.svg").write_text(f'<svg width="100" height="100">{shapes}</svg>')
    Image.fromarray(decode(folder / "logo.svg", side=800).rgb).save(folder / "export.png")
    indexed.update()
    assert sorted(map(names, indexed.duplicates())) == [
        ["1.png", "enlarged-crop.png"],
        ["logo.svg", "export.png"],
    ]


def test_a_chain_of_pairs_is_not_one_group():
    assert grouped({(node, node + 1): WHOLE for node in range(5)}) == [[1, 0, 2], [3, 4]]


def test_a_crop_that_fits_two_pictures_goes_to_the_closer_and_does_not_join_them():
    pairs = {(0, 1): WHOLE, (0, 2): Tie(0.9, True, False), (3, 2): Tie(0.95, True, False)}
    assert grouped(pairs) == [[0, 1], [3, 2]]
    assert grouped(pairs | {(3, 2): Tie(0.9, True, False)}) == [[0, 1]]


def test_a_captioned_picture_is_not_the_best(folder, indexed):
    (folder / "meme.jpg").write_bytes(edited(folder / "0.png", "caption", 0))
    Image.open(folder / "meme.jpg").resize((640, 480)).save(folder / "meme.jpg")
    indexed.update()
    [group] = indexed.duplicates()
    assert [(x.path.name, x.edit) for x in group] == [
        ("0.png", None),
        ("meme.jpg", "resized to 200%, with a caption or overlay"),
    ]
    assert indexed.search(folder / "meme.jpg")[0].edit == "resized to 50%, without the overlay"


def test_a_bare_logo_is_not_grouped_with_a_poster_that_holds_it(tmp_path):
    logo = Image.new("RGB", (200, 200), "white")
    logo.paste(art := drawn(fish, 0).resize((180, 180)), (10, 10), art)
    poster = scene(5, (360, 320))
    poster.paste(logo, (80, 60))
    for name, image in (("logo", logo), ("poster", poster)):
        image.save(tmp_path / f"{name}.png")
    collection = Collection(tmp_path, profile="classic")
    collection.update()
    assert collection.search(tmp_path / "logo.png")[0].relation == "copy"
    assert collection.duplicates() == []


def test_against_reports_only_what_both_folders_hold(folder, indexed, tmp_path):
    scene(0).save(folder / "within.jpg")
    tests = write_scenes(tmp_path / "tests", [2, 20])
    scene(3).rotate(180).save(tests / "leaked.jpg")
    indexed.update()
    Collection(tests, profile="classic").update()
    assert sorted(sorted(names(group)) for group in indexed.duplicates(tests)) == [
        ["2.png", "2.png"],
        ["3.png", "leaked.jpg"],
    ]


def test_not_duplicates_is_remembered_and_can_be_taken_back(folder, indexed):
    scene(0).save(folder / "0.jpg")
    shutil.copy(folder / "1.png", folder / "again.png")
    scene(2).save(folder / "2.bmp")
    indexed.update()
    groups = indexed.duplicates()
    for left, group in zip((2, 1, 0), groups, strict=True):
        indexed.mark_distinct(group.members)
        assert len(Collection(folder).duplicates()) == left
    for group in groups:
        indexed.mark_distinct(group.members, False)
    assert indexed.duplicates() == groups
