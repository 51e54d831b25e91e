import pytest

from lookalike import InputError
from lookalike.evaluation.labels import load_judgements

PATHS = ["/pictures/a/1.png", "/pictures/a/2.png", "/pictures/b/1.png", "/pictures/b/é, x.png"]
CLEAN = 'path,label\na/1.png,cat\na/2.png,dog\nb/1.png,cat\n"b/é, x.png",dog\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return load_judgements(tmp_path / "labels.csv", PATHS, ["/pictures"])

    return load


def with_delimiter(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"é{delimiter}", "é,")


SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": with_delimiter(";"),
    "tabs": with_delimiter("\t"),
    "separator line": "sep=;\n" + with_delimiter(";"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "backslashes": CLEAN.replace("/", "\\"),
    "blank rows": CLEAN.replace("\n", "\n,\n\n"),
    "title row": "My labels, March,\n\n" + CLEAN,
    "header case": CLEAN.replace("path,label", "File Name,LABEL"),
    "no header": CLEAN.partition("\n")[2],
    "spaces": CLEAN.replace(",cat", ", cat "),
    "label case": CLEAN.replace("b/1.png,cat", "b/1.png,Cat"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "whole paths": CLEAN.replace("a/", "/pictures/a/"),
    "more columns": 'n,label,path\n1,cat,a/1.png\n2,dog,a/2.png\n3,cat,b/1.png\n4,dog,"é, x.png"',
    "all at once": "\ufeffLabels;\r\n;\r\n"
    + with_delimiter(";").replace("/", "\\").replace("\n", "\r\n").replace("path", "PATH"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_spreadsheets_save_it(form, load):
    judgements = load(SAVED[form])
    assert judgements.labels == {0: "cat", 1: "dog", 2: "cat", 3: "dog"}
    assert judgements.unmatched == []


def test_labels_that_match_no_picture_are_reported(load):
    assert load(CLEAN + "c/9.png,cat\n").unmatched == ["c/9.png"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "a/1.png,dog", "line 6: 'a/1.png' is labelled both"),
        ("1.png,cat\n2.png,cat", "fits 2 pictures"),
        ("a/1.png,cat,big\na/2.png,cat,small", "name the two columns"),
        ("x.png,cat\ny.png,cat", "match no indexed picture"),
        ("", "no two pictures relevant"),
    ],
)
def test_an_ambiguous_file_gets_its_cause(text, message, load):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named(encoding, load):
    with pytest.raises(InputError, match="CSV UTF-8"):
        load(CLEAN, encoding)


def test_qrels_keep_their_grades(load):
    judgements = load("a/1.png 0 b/1.png 2\r\na/1.png 0 a/2.png 0\r\n")
    assert judgements.queries == [0] and judgements.gains(0).tolist() == [0, 0, 2, 0]
