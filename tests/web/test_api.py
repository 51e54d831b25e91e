import io
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil
import pytest
from PIL import Image
from platforms import needs_posix
from scenes import difference, encoded, scene, write_scenes

from lookalike import Collection, read_picture
from lookalike.reports.rendering import render
from lookalike.web.archive import zipped


def test_it_answers_as_python_does(site):
    example = site.folder / "drawn" / "star" / "star-1.png"
    hits = site.get("search", like=site.id_of(example.name), start=2, k=5, by=["shape", "colour"])
    expected = Collection(site.folder).search(example, 7, by=["shape", "colour"])[2:]
    assert hits["hits"] == [hit.as_dict() for hit in expected]


def test_subfolders_are_counted_with_all_that_lies_below_them(site):
    folders = site.get("facets", after="2016")["folders"]
    assert folders == {"drawn": 16, "drawn/stripes": 8, "drawn/town": 8}


def test_copies_are_put_in_order_whatever_order_they_come_in(site):
    ids = [site.id_of(name) for name in ("scene.png", "scene-small.jpg")]
    for given in (ids, ids[::-1]):
        assert site.post("duplicates/order", ids=given).json() == {"ids": ids}


def undescribed(value, schema, components):
    """The fields in an answer that its schema lacks, and required ones that the answer lacks."""
    for option in schema.get("anyOf", []):
        yield from undescribed(value, option, components)
    if "$ref" in schema:
        yield from undescribed(value, components[schema["$ref"].split("/")[-1]], components)
    elif isinstance(value, list) and "items" in schema:
        for item in value:
            yield from undescribed(item, schema["items"], components)
    elif isinstance(value, dict) and "properties" in schema:
        yield from value.keys() - schema["properties"].keys()
        yield from set(schema.get("required", [])) - value.keys()
        for name in value.keys() & schema["properties"].keys():
            yield from undescribed(value[name], schema["properties"][name], components)


def test_openapi_describes_every_field_of_the_answers(site):
    id, openapi = site.id_of("scene.png"), site.get("openapi.json")
    for path in (
        *("status", "folders", "pictures", "facets", "pictures/{id}", "pictures/{id}/details"),
        *("search", "map", "duplicates"),
    ):
        answer = openapi["paths"][f"/api/{path}"]["get"]["responses"]["200"]
        schema = answer["content"]["application/json"]["schema"]
        value = site.get(path.format(id=id), like=id)
        assert not set(undescribed(value, schema, openapi["components"]["schemas"])), path


def test_an_upload_is_searched_with_and_never_stored(site, shared_home):
    upload = encoded(scene(0).rotate(180), "JPEG")
    hits = site.client.post("/api/search", content=upload).json()["hits"]
    assert (hits[0]["path"], hits[0]["relation"]) == (str(site.folder / "scene.png"), "copy")
    held = site.client.post("/api/uploads", content=upload).json()
    assert site.get("search", like=held["id"])["hits"] == hits
    assert site.client.post("/api/details", content=upload).json()["width"] == held["width"] == 320
    assert site.client.post("/api/map", content=upload).json()["marked"]
    stored = (path.read_bytes() for path in shared_home.rglob("*") if path.is_file())
    assert not any(upload[2000:2100] in data for data in stored)


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("search", 400),
        ("search?colour=x", 400),
        ("search?text=a&k=-1", 422),
        ("search?text=a&region=1", 422),
        ("search?like=1-a", 404),
        ("search?like=upload-1", 410),
        ("search?like=ID&by=shape=1e308", 400),
        ("search?like=ID&by=shape=1e-308", 400),
        ("search?like=ID&by=shape=nan", 400),
        (f"search?like=ID&method=two-stage&set=rings={10**30}", 400),
        (f"search?like=ID&method=som&set=size={10**30}", 400),
        ("pictures?after=soon", 400),
        (f"pictures?min_size={10**30}", 422),
        (f"map?size={10**30}", 400),
        ("pictures/ID/view?side=0", 422),
        ("pictures/ID/view?page=2", 400),
        ("pictures/ID/view?time=nan", 422),
        ("pictures/ID/view?region=900,900,5,5", 400),
        ("selections/0.zip", 410),
    ],
)
def test_a_bad_request_gets_one_sentence(address, status, site):
    response = site.client.get(f"/api/{address.replace('ID', site.id_of('scene.png'))}")
    assert response.status_code == status and isinstance(response.json()["detail"], str)


@pytest.mark.parametrize("method", ["auto", "weighted", "concat"])
def test_only_the_ratio_of_weights_counts_up_to_their_limits(method, site):
    def ranked(*by):
        hits = site.get("search", like=site.id_of("star-0.png"), method=method, by=by)["hits"]
        return [hit["id"] for hit in hits]

    assert ranked("shape=1e9", "colour=1e9")[:5] == ranked("shape=1e-9", "colour=1e-9")[:5]


def test_changes_are_picked_up_and_the_token_outlives_a_restart(serve, folder):
    first = serve(folder, "--profile", "classic").wait_for(6)
    write_scenes(folder, [6, 7])
    (folder / "0.png").unlink()
    first.wait_for(7)
    assert len(first.get("search", like=first.id_of("7.png"))["hits"]) == 6
    assert serve(folder).token == first.token


def test_twelve_large_uploads_at_once_take_under_a_gigabyte(serve, folder, indexed):
    served, upload = serve(folder, "--no-update"), encoded(scene(0, (5280, 3960)), "BMP")
    assert len(upload) > 59.5 * 1024**2
    most = 0
    with ThreadPoolExecutor(12) as pool:
        sent = [pool.submit(served.client.post, "/api/search", content=upload) for _ in range(12)]
        while wait(sent, 0.02).not_done:
            with suppress(psutil.NoSuchProcess):
                most = max(most, sum(x.memory_info().rss for x in served.processes()))
    assert {x.result().json()["hits"][0]["path"] for x in sent} == {str(folder / "0.png")}
    assert len(upload) < most < 10**9


def test_a_rendering_is_upright_and_keeps_transparent_colours(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    scene(0).save(tmp_path / "turned.tif", exif=exif)
    upright = Image.open(io.BytesIO(render(tmp_path / "turned.tif", 9999, "png")))
    assert difference(upright, read_picture(tmp_path / "turned.tif")) == 0
    assert upright.size == (240, 320)
    image = Image.new("RGBA", (8, 8))
    image.putpixel((4, 4), (200, 40, 40, 128))
    drawn = Image.open(io.BytesIO(render(encoded(image), 64, "transparent-png")))
    assert drawn.getpixel((4, 4)) == pytest.approx((200, 40, 40, 128), abs=2)


@needs_posix("names that are not Unicode")
def test_a_zip_keeps_files_of_one_name_apart_and_takes_any_name(tmp_path):
    paths = [tmp_path / name for name in ("a/1.png", "b/1.png", "b/..\\2.png", "b/caf\udce9.png")]
    for number, path in enumerate(paths):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(bytes([number]))
    with zipfile.ZipFile(io.BytesIO(b"".join(zipped(paths)))) as archive:
        assert archive.namelist() == ["a/1.png", "b/1.png", "b/..%5C2.png", "b/caf%5Cxe9.png"]
        assert b"".join(map(archive.read, archive.namelist())) == bytes(range(4))
