import os
import shutil

from PIL import Image
from scenes import names, scene, write_scenes

from lookalike import Collection
from lookalike.copies.grouping import stars
from lookalike.pictures.decode import decode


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
    pairs = {(node, node + 1): (0.8, 0.8) for node in range(5)}
    groups = stars(pairs, {node: (node,) for node in range(6)}, lambda first, second: False)
    assert groups == [[1, 0, 2], [3, 4]]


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
