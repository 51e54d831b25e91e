import numpy as np
import pytest
from edits import SINGLE, edited, flat
from PIL import Image, ImageDraw, ImageOps
from samples import drawn, fish
from scenes import encoded, names, scene, write_scenes

from lookalike import Collection
from lookalike.pictures.decode import decode


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = write_scenes(tmp_path_factory.mktemp("scenes").resolve(), range(60), (480, 360))
    collection = Collection(folder, profile="classic")
    collection.update()
    return folder, collection


@pytest.mark.parametrize(("number", "edit"), list(enumerate(SINGLE)))
def test_the_source_of_an_edit_comes_first_and_alone_is_a_copy(number, edit, scenes):
    folder, collection = scenes
    hits = collection.search(edited(folder / f"{number}.png", edit, 0), k=5)
    assert hits[0].path.name == f"{number}.png"
    assert [hit.relation for hit in hits] == ["copy"] + ["similar"] * 4


def test_a_copy_has_its_region_and_its_edit_in_words(scenes):
    folder, collection = scenes
    part = ImageOps.mirror(Image.open(folder / "20.png").crop((200, 100, 440, 280)))
    [hit] = collection.search(part, k=1)
    assert hit.region == pytest.approx((200, 100, 240, 180), abs=4)
    assert hit.edit == "example cropped to 25% of it, mirrored"


def test_the_closest_copy_is_on_top_and_no_original_is_needed(folder, indexed):
    scene(0).save(folder / "good.jpg", quality=92)
    scene(0).crop((0, 0, 200, 170)).rotate(90, expand=True).save(folder / "part.jpg", quality=30)
    indexed.update()
    folder.rename(folder.with_name("away"))
    good, part = indexed.search(folder / "0.png", k=2)
    assert (good.path.name, good.edit) == ("good.jpg", "saved again")
    assert part.edit == "cropped to 44%, turned 90° left"


@pytest.mark.parametrize(
    "edit",
    [
        lambda image: image,
        lambda image: image.resize((96, 96)),
        lambda image: Image.merge("RGB", image.split()[::-1]),
    ],
    ids=["flattened", "small", "recoloured"],
)
def test_copies_of_flat_clip_art(edit, classic, samples):
    copy = encoded(edit(flat(samples / "fish" / "fish-2.png")), "JPEG")
    assert names(x for x in classic.search(copy) if x.relation == "copy") == ["fish-2.png"]


def test_the_closest_colourway_comes_first(samples, folder, indexed):
    source = flat(samples / "fish" / "fish-2.png")
    source.convert("L").save(folder / "grey.png")
    source.resize((128, 128)).save(folder / "small.jpg")
    indexed.update()
    assert names(indexed.search(source, k=2)) == ["small.jpg", "grey.png"]


def test_a_small_svg_finds_its_export_among_near_twins(folder, indexed):
    def star(step):
        turns = (2j * np.pi * step * number / 83 for number in range(83))
        points = " ".join(f"{50 + z.real},{50 + z.imag}" for z in 42 * np.exp(list(turns)))
        polygon = f'<polygon points="{points}" fill="none" stroke="#000" stroke-width="0.1"/>'
        return f'<svg width="100" height="100">{polygon}</svg>'.encode()

    for step in range(2, 42):
        Image.fromarray(decode(star(step), side=100).rgb).save(folder / f"star-{step}.png")
    indexed.update()
    for step in (2, 8, 26, 41):
        assert names(indexed.search(star(step), k=1)) == [f"star-{step}.png"]


def with_logo(image):
    logo = drawn(fish, 0).resize((130, 130))
    image.paste(logo, (180, 100), logo)
    return image


def with_caption(image):
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 185, 320, 240), "black")
    draw.text((8, 195), "www.stock-pictures.example", "white", font_size=23)
    return image


def framed(seed):
    frame = scene(50)
    frame.paste(scene(seed, (240, 170)), (40, 35))
    return frame


def shot(seed):
    """The same ground, on which something has moved."""
    image = scene(50)
    image.paste(scene(51, (70, 110)), (40 + 120 * seed, 70))
    return image


def silhouette(seed):
    """One outline, redrawn a pixel or two further in or out."""
    angles = np.linspace(0, 2 * np.pi, 300)
    radius = 100 + 25 * np.sin(3 * angles) + 14 * np.sin(5 * angles + 1)
    points = 2 * (160 + 160j + (radius + 1.3 * seed * np.sin(11 * angles)) * np.exp(1j * angles))
    image = Image.new("L", (640, 640))
    ImageDraw.Draw(image).polygon([(z.real, z.imag) for z in points], 255)
    return image.reduce(2)


def comb(seed):
    """Teeth of two lengths differ in one band, as a caption would."""
    image = Image.new("L", (320, 320))
    draw = ImageDraw.Draw(image)
    draw.ellipse((25, 20, 295, 180), 255)
    for x in range(50, 270, 24):
        draw.rectangle((x, 120, x + 10, 250 + 40 * seed), 255)
    return image


@pytest.mark.parametrize("edit", ["half size, JPEG 15 to 40", "any angle", "blur"])
def test_a_silhouette_is_told_from_its_near_twin_through_an_edit(edit, tmp_path):
    for seed in (0, 1):
        silhouette(seed).save(tmp_path / f"{seed}.png")
    collection = Collection(tmp_path, profile="classic")
    collection.update()
    hits = collection.search(edited(tmp_path / "1.png", edit, 0))
    assert [(x.path.name, x.relation) for x in hits] == [("1.png", "copy"), ("0.png", "similar")]


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: Image.new("RGB", (320, 240), (250 + seed,) * 3),
        lambda seed: Image.blend(Image.new("RGB", (320, 240), "grey"), scene(seed + 30), 0.01),
        lambda seed: with_logo(scene(seed + 30)),
        lambda seed: with_caption(scene(seed + 30)),
        framed,
        shot,
        silhouette,
        comb,
    ],
    ids=["blank", "nearly flat", "logo", "caption", "frame", "two shots", "redrawn", "comb"],
)
def test_not_copies(make, tmp_path):
    for seed in (0, 1):
        make(seed).save(tmp_path / f"{seed}.png")
    collection = Collection(tmp_path, profile="classic")
    collection.update()
    assert [hit.relation for hit in collection.search(tmp_path / "0.png")] == ["similar"]
    assert collection.duplicates() == []


def test_distinct_folds_copies_into_their_best_hit(folder, indexed):
    scene(1).save(folder / "1.jpg")
    scene(1).save(folder / "1.bmp")
    indexed.update()
    hits = indexed.search(folder / "0.png", distinct=True)
    [stack] = [[hit, *hit.copies] for hit in hits if hit.copies]
    assert len(hits) == 5 and sorted(names(stack)) == ["1.bmp", "1.jpg", "1.png"]
