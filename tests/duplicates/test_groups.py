import io
import os
import pickle
import shutil

import numpy as np
import pytest
import twins
from edits import edited
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from platforms import needs_links
from samples import drawn, fish
from scenes import encoded, names, scene, tagged

from lookalike import Collection
from lookalike.duplicates import pairing
from lookalike.pictures.decode import decode
from lookalike.search import verifying


def groups_in(folder, **options):
    collection = Collection(folder, profile="classic")
    collection.update()
    return collection.duplicates(**options)


def test_only_identical_files_count_as_space_to_save(folder):
    shutil.copy(folder / "0.png", folder / "again.png")
    scene(0, (160, 120)).save(folder / "small.jpg")
    [group] = groups_in(folder)
    assert [(x.path.name, x.relation, x.edit, x.only_worse) for x in group] == [
        ("0.png", "best", None, False),
        ("again.png", "identical", None, False),
        ("small.jpg", "copy", "resized to 50%", True),
    ]
    best, again, small = group
    assert again.same_as == best.path and group.spare_bytes == again.size
    assert small.best_is_original and group.reason == "it has the most true detail"
    assert np.array(small.transform) == pytest.approx(np.eye(2, 3) * 2, abs=0.2)
    assert pickle.loads(pickle.dumps(group)) == group


def test_a_second_run_compares_nothing_and_a_new_copy_is_still_found(folder, monkeypatch):
    scene(0).save(folder / "0.jpg")
    first = groups_in(folder)
    with monkeypatch.context() as patch:
        for module, name in (
            (pairing, "run_in_worker"),
            (pairing, "shortlist"),
            (verifying, "POOL"),
        ):
            patch.setattr(module, name, None)
        assert groups_in(folder) == first != []
    scene(1).save(folder / "1.jpg")
    assert sorted(map(names, groups_in(folder))) == [["0.png", "0.jpg"], ["1.png", "1.jpg"]]


def test_many_copies_are_one_group_at_a_cost_that_grows_with_their_number(folder, monkeypatch):
    for number in range(45):
        scene(0, (200 + number, 150 + number * 3 // 4)).save(folder / f"copy-{number}.jpg")
    reads, read = [], verifying._read
    monkeypatch.setattr(verifying, "_read", lambda *x: reads.append(1) or read(*x))
    [group] = groups_in(folder)
    assert len(group) == 46 and group.best.path.name == "0.png"
    assert 45 <= len(reads) < 3 * 45


@needs_links
def test_links_to_one_file_are_one_file(folder):
    os.link(folder / "0.png", folder / "hard.png")
    (folder / "soft.png").symlink_to(folder / "1.png")
    assert groups_in(folder) == []


def test_a_file_that_is_away_or_has_changed_is_no_member(folder, indexed):
    for name in ("0", "1"):
        shutil.copy(folder / f"{name}.png", folder / f"{name}-again.png")
    indexed.update()
    scene(9).save(folder / "1-again.png")
    assert list(map(names, indexed.duplicates())) == [["0.png", "0-again.png"]]
    folder.rename(folder.with_name("away"))
    assert indexed.duplicates() == []


def test_the_best_is_a_master_or_else_the_least_cropped(folder):
    scene(1).crop((0, 0, 240, 180)).resize((900, 675)).save(folder / "enlarged-crop.png")
    shapes = "".join(
        f'<circle cx="{9 + n * 37 % 83}" cy="{9 + n * 53 % 79}" r="{4 + n}" fill="#{n}8{9 - n}"/>'
        for n in range(9)
    )
    (folder / "logo.svg").write_text(f'<svg width="100" height="100">{shapes}</svg>')
    Image.fromarray(decode(folder / "logo.svg", side=800).rgb).save(folder / "export.png")
    assert sorted((names(x), x.reason) for x in groups_in(folder)) == [
        (["1.png", "enlarged-crop.png"], "it shows the whole frame, and nothing around it"),
        (["logo.svg", "export.png"], "it is the vector drawing"),
    ]


LATER = {
    "enlarged": (lambda x: encoded(x.resize((960, 720), Image.Resampling.BICUBIC)), True),
    "blurred": (lambda x: encoded(x.filter(ImageFilter.GaussianBlur(1.5))), True),
    "saved again": (lambda x: encoded(x, "JPEG", quality=97), True),
    "saved worse": (lambda x: encoded(x, "JPEG", quality=40), True),
    "grey": (lambda x: encoded(x.convert("L")), False),
    "framed": (lambda x: encoded(ImageOps.expand(x, 40, "white")), False),
    "captioned": (lambda x: edited(io.BytesIO(encoded(x)), "caption", 0), False),
    "cut off": (lambda x: (data := encoded(x, "JPEG", quality=95))[: len(data) * 2 // 3], False),
}


def test_the_original_is_the_best_with_no_metadata_and_though_it_is_the_newer_file(tmp_path, home):
    for seed, (name, (make, _)) in enumerate(LATER.items()):
        original = encoded(scene(seed, (480, 360)), "JPEG", quality=85)
        (tmp_path / f"{name}.jpg").write_bytes(make(Image.open(io.BytesIO(original))))
        os.utime(tmp_path / f"{name}.jpg", (1e9, 1e9))
        (tmp_path / f"original {seed}.jpg").write_bytes(original)
    found = {x.members[1].path.stem: x.members[1].only_worse for x in groups_in(tmp_path)}
    assert found == {name: is_only_worse for name, (_, is_only_worse) in LATER.items()}


def test_a_cameras_file_and_its_bare_export_are_not_identical(folder):
    scene(20).save(folder / "camera.jpg", exif=tagged(camera="Example"))
    Image.fromarray(decode(folder / "camera.jpg").rgb).save(folder / "bare.png")
    [group] = groups_in(folder)
    assert [(x.path.name, x.relation) for x in group] == [
        ("camera.jpg", "best"),
        ("bare.png", "copy"),
    ]
    assert (group.spare_bytes, group.reason) == (0, "it has the camera's metadata")
    assert Collection(folder).search(folder / "camera.jpg")[0].relation == "copy"


def test_a_caption_is_named_only_in_the_picture_that_has_it(folder):
    (folder / "meme.jpg").write_bytes(edited(folder / "0.png", "caption", 0))
    Image.open(folder / "meme.jpg").resize((640, 480)).save(folder / "meme.jpg")
    [group] = groups_in(folder)
    assert [(x.path.name, x.edit) for x in group] == [
        ("0.png", None),
        ("meme.jpg", "resized to 200%, with a caption or overlay"),
    ]
    hit = Collection(folder).search(folder / "meme.jpg")[0]
    assert hit.edit == "resized to 50%, without the overlay"


def test_forms_of_one_template_are_no_group_but_their_copies_are(tmp_path, home):
    for seed in range(900, 903):
        first, second = twins.forms(seed)
        first.save(tmp_path / f"{seed}-a.png")
        second.save(tmp_path / f"{seed}-b.png")
        second.resize([x * 3 // 4 for x in second.size]).save(tmp_path / f"{seed}-b.jpg")
    found = sorted(map(names, groups_in(tmp_path)))
    assert found == [[f"{seed}-b.png", f"{seed}-b.jpg"] for seed in range(900, 903)]


def test_two_times_of_capture_are_two_shots_unless_the_pixels_are_one_exposure(tmp_path, home):
    view = np.asarray(scene(3, (160, 120)).resize((640, 480), Image.Resampling.BICUBIC))
    for second in (1, 2):
        noise = np.random.default_rng(second).normal(0, 3, (480, 640, 1))
        shot = Image.fromarray((view + noise).clip(0, 255).astype(np.uint8))
        shot.save(tmp_path / f"{second}.png", exif=tagged(taken=f"2020:01:01 12:00:0{second}"))
    shot.save(tmp_path / "2-abroad.png", exif=tagged(taken="2020:01:01 18:00:02"))
    [group] = groups_in(tmp_path)
    assert sorted(names(group)) == ["2-abroad.png", "2.png"]
    assert not group.members[1].only_worse


@pytest.mark.parametrize("suffix", ["tif", "pdf"])
def test_files_of_several_pages_are_duplicates_only_if_all_agree(suffix, tmp_path, home):
    blank = Image.new("RGB", (320, 240), "white")
    for name, last, size in (("a", 1, (320, 240)), ("b", 2, (320, 240)), ("a2", 1, (280, 210))):
        cover, *rest = (page.resize(size) for page in (scene(0), blank, scene(last)))
        cover.save(tmp_path / f"{name}.{suffix}", save_all=True, append_images=rest)
    scene(0).save(tmp_path / "cover.png")
    assert [sorted(names(x)) for x in groups_in(tmp_path)] == [[f"a.{suffix}", f"a2.{suffix}"]]


def arrow(colour):
    image = Image.new("RGB", (200, 200), "white")
    points = [(20, 70), (110, 80), (100, 30), (185, 100), (110, 170), (115, 125), (25, 120)]
    ImageDraw.Draw(image).polygon(points, colour, "black", 4)
    return image


def test_a_mirrored_turned_or_recoloured_drawing_is_another_sign(tmp_path, home):
    signs = {"right": arrow("red"), "left": ImageOps.mirror(arrow("red")), "blue": arrow("blue")}
    signs |= {"up": arrow("red").rotate(90), "small": arrow("red").resize((120, 120))}
    for name, image in signs.items():
        image.save(tmp_path / f"{name}.png")
    assert list(map(names, groups_in(tmp_path))) == [["right.png", "small.png"]]
    hits = Collection(tmp_path).search(tmp_path / "right.png")
    assert {hit.relation for hit in hits} == {"copy"} and hits[-1].path.name == "left.png"


def test_a_bare_logo_is_not_grouped_with_a_poster_that_holds_it(tmp_path, home):
    logo = Image.new("RGB", (200, 200), "white")
    logo.paste(art := drawn(fish, 0).resize((180, 180)), (10, 10), art)
    poster = scene(5, (360, 320))
    poster.paste(logo, (80, 60))
    for name, image in (("logo", logo), ("poster", poster)):
        image.save(tmp_path / f"{name}.png")
    assert groups_in(tmp_path) == []
    assert Collection(tmp_path).search(tmp_path / "logo.png")[0].relation == "copy"


def test_flattened_dark_and_long_pictures_have_copies(folder):
    art, mask = scene(10).convert("RGBA"), Image.new("L", (320, 240))
    ImageDraw.Draw(mask).ellipse((60, 30, 250, 200), 255)
    art.putalpha(mask)
    art.save(folder / "art.png")
    Image.composite(art, Image.new("RGB", art.size), mask).save(folder / "art.jpg")
    strip = Image.fromarray(np.vstack([scene(20 + n, (160, 160)) for n in range(20)]))
    for name, image in (("dark", scene(11).point(lambda x: x // 8)), ("strip", strip)):
        image.save(folder / f"{name}.png")
        image.reduce(2).save(folder / f"{name}.jpg", quality=90)
    found = sorted(map(names, groups_in(folder)))
    assert found == [[f"{x}.png", f"{x}.jpg"] for x in ("art", "dark", "strip")]


def test_a_file_with_a_companion_is_never_spare(folder):
    shutil.copy(folder / "0.png", folder / "again.png")
    scene(0, (160, 120)).save(folder / "small.jpg")
    for name in ("again.xmp", "small.mov"):
        (folder / name).write_bytes(b"")
    [group] = groups_in(folder)
    found = {x.path.name: [path.name for path in x.companions] for x in group}
    assert found == {"0.png": [], "again.png": ["again.xmp"], "small.jpg": ["small.mov"]}
    assert not any(x.only_worse for x in group)
    assert group.best.path.name == "0.png" and group.spare_bytes == 0


def test_a_file_in_another_programs_library_is_the_best_or_no_member(folder):
    (library := folder / "Previews.lrdata").mkdir()
    shutil.copy(folder / "0.png", library / "original.png")
    scene(1, (160, 120)).save(library / "preview.jpg")
    assert list(map(names, groups_in(folder))) == [["original.png", "0.png"]]


def test_shots_are_a_series_with_the_sharpest_first_and_no_duplicates(folder):
    for number, blur in enumerate((1.5, 0, 0.8)):
        view = scene(30, (480, 360))
        view.paste(scene(31, (90, 130)), (60 + 110 * number, 120))
        view = view.crop((8 * number, 0, 450 + 8 * number, 340))
        view.filter(ImageFilter.GaussianBlur(blur)).save(folder / f"shot-{number}.jpg", quality=92)
    shutil.copy(folder / "shot-0.jpg", folder / "shot-0 again.jpg")
    assert list(map(names, groups_in(folder))) == [["shot-0.jpg", "shot-0 again.jpg"]]
    [series] = groups_in(folder, shots=True)
    assert names(series) == ["shot-1.jpg", "shot-2.jpg", "shot-0.jpg"]
    assert [x.relation for x in series] == ["best", "shot", "shot"] and series.spare_bytes == 0
