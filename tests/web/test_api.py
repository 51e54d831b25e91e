import pytest
from scenes import encoded, scene, write_scenes

from lookalike import Collection
from lookalike.web import schemas


def test_it_answers_as_python_does(site):
    example = site.folder / "star" / "star-1.png"
    hits = site.get("search", like=site.id_of(example.name), start=2, k=5, by=["shape", "colour"])
    expected = Collection(site.folder).search(example, 7, by=["shape", "colour"])[2:]
    assert hits["hits"] == [hit.as_dict() for hit in expected]


def test_answers_fit_the_published_schemas(site):
    id = site.id_of("scene.png")
    for path, schema in {
        "status": schemas.Status,
        "pictures": schemas.Pictures,
        f"pictures/{id}/details": schemas.Details,
        "search": schemas.Hits,
        "map": schemas.Map,
        "duplicates": schemas.Groups,
    }.items():
        schema.model_validate(site.get(path, like=id), extra="forbid")
    assert "/api/status" in site.get("openapi.json")["paths"]


def test_an_upload_is_searched_with_and_not_kept(site, shared_home):
    upload = encoded(scene(0).rotate(180), "JPEG")
    [hit, *_] = site.client.post("/api/search", content=upload).json()["hits"]
    assert (hit["path"], hit["relation"]) == (str(site.folder / "scene.png"), "copy")
    stored = (path.read_bytes() for path in shared_home.rglob("*") if path.is_file())
    assert not any(upload[2000:2100] in data for data in stored)


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("", 400),
        ("colour=x", 400),
        ("text=a&k=-1", 422),
        ("text=a&region=1", 422),
        ("like=1-a", 404),
    ],
)
def test_a_bad_request_gets_one_sentence(query, status, site):
    response = site.client.get(f"/api/search?{query}")
    assert response.status_code == status and isinstance(response.json()["detail"], str)


def test_changes_are_picked_up_and_the_token_outlives_a_restart(serve, folder):
    first = serve(folder, "--profile", "classic")
    first.wait_for(6)
    write_scenes(folder, [6, 7])
    (folder / "0.png").unlink()
    first.wait_for(7)
    assert len(first.get("search", like=first.id_of("7.png"))["hits"]) == 6
    assert serve(folder).token == first.token
