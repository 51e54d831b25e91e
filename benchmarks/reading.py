"""Figures for writing and films.

python benchmarks/reading.py reader|words|photos|frames
python benchmarks/reading.py long FILM...

All times are processor time, of this process and its workers.
"""

import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import psutil
from data import DATA, pictures, print_head, print_row
from timing import empty_store

from lookalike import Collection, Filter, read_picture

DOCUMENTS = ("receipts", "screens")
WORK = Path(tempfile.gettempdir(), "lookalike-reading")


def processor_seconds():
    me = psutil.Process()
    return sum(sum(each.cpu_times()[:2]) for each in (me, *me.children(recursive=True)))


def cost(call, *arguments, **options):
    """The result of a call, and its processor time."""
    start = processor_seconds()
    return call(*arguments, **options), processor_seconds() - start


def table(name):
    lines = next((DATA / name).glob("*.tsv")).read_text(encoding="utf-8").splitlines()
    return [
        (DATA / name / "pictures" / file, *rest) for file, *rest in (x.split("\t") for x in lines)
    ]


def words_in(text, letters):
    return set(re.findall(rf"[^\W\d_]{{{letters},}}", text.lower()))


def folder_of(name, files):
    """One folder that holds copies of some files, as a person's would. Their names say nothing."""
    folder = WORK / name
    folder.mkdir(parents=True, exist_ok=True)
    names = {file: f"{number}{file.suffix}" for number, file in enumerate(files)}
    for file, new in names.items():
        if not (folder / new).exists():
            shutil.copyfile(file, folder / new)
    return folder, names


def reader(step="6"):
    """Our reader beside rapidocr's defaults, each on one thread, on every `step`th file."""
    from rapidocr import RapidOCR

    from lookalike.encoders.reader import load_reader
    from lookalike.pictures.decode import decode
    from lookalike.pictures.pages import legible_side

    cv2.setNumThreads(1)
    threads = {f"EngineConfig.onnxruntime.{x}_op_num_threads": 1 for x in ("intra", "inter")}
    peer, ours = RapidOCR(params={**threads, "Global.log_level": "error"}), load_reader()
    sizes = {file: decode(file).size for name in DOCUMENTS for file, *_ in table(name)}
    readers = {
        "Lookalike": lambda file: [
            word.text for word in ours(decode(file, side=legible_side("", *sizes[file])).rgb)
        ],
        "rapidocr's defaults": lambda file: peer(str(file)).txts or (),
    }
    print_head("Set", "Files", "Reader", "Seconds a file", "Share of the true words")
    for name in DOCUMENTS:
        files = table(name)[1 :: int(step)]
        for label, read in readers.items():
            texts, seconds = cost(lambda: ["".join(read(x[0])).lower() for x in files])  # noqa: B023
            found = [
                word in text.replace(" ", "")
                for (_, _, truth), text in zip(files, texts, strict=True)
                for word in words_in(truth, 3)
            ]
            print_row(name, len(files), label, seconds / len(files), float(np.mean(found)))


def words():
    """Two words that one picture holds; and what receipts and screens cost other searches."""
    documents = {file: rest for name in DOCUMENTS for file, *rest in table(name)}
    captions = [(file, text) for file, language, text in table("captions") if language == "en"]
    photos = list(dict.fromkeys(file for file, _ in captions))
    mixed, names = folder_of("mixed", [*documents, *photos])
    collection = Collection(mixed)
    collection.update()

    print_head("Set", "Queries", "First", "Its pictures that were read")
    held = {file: words_in(text, 5) for file, (_, text) in documents.items()}
    count, draw = Counter(word for each in held.values() for word in each), random.Random(0)
    for name in DOCUMENTS:
        firsts, read = [], []
        for file, *_ in table(name):
            own = sorted(word for word in held[file] if count[word] == 1)
            for _ in range(3 if len(own) >= 2 else 0):
                [hit] = collection.search(text=" ".join(draw.sample(own, 2)), k=1)
                firsts.append(hit.path.name == names[file])
            read.append(any(found_by(collection, word, names[file]) for word in sorted(held[file])))
        print_row(name, len(firsts), float(np.mean(firsts)), float(np.mean(read)))

    print_head("Query", "Alone", "With receipts and screens")
    alone, alone_names = folder_of("captions", photos)
    print_row(
        "A caption's picture is first",
        *(
            float(np.mean([first_of(each, text) == named[file] for file, text in captions]))
            for each, named in variants(alone, alone_names, collection, names)
        ),
    )
    for name in ("things", "photos"):
        files = pictures(name)
        alone, alone_names = folder_of(name, files)
        mixed, names = folder_of(f"{name}-mixed", [*documents, *files])
        print_row(
            f"Class names of `{name}`, mAP",
            *(
                class_map(each, files, named)
                for each, named in variants(alone, alone_names, Collection(mixed), names)
            ),
        )


def variants(alone, alone_names, mixed, names):
    plain = Collection(alone, skip=["writing"])
    for collection, named in ((plain, alone_names), (mixed, names)):
        collection.update()
        yield collection, named


def found_by(collection, word, name):
    return name in [file.path.name for file in collection.pictures(Filter(written=word))]


def first_of(collection, text):
    return collection.search(text=text.replace('"', ""), k=1)[0].path.name


def class_map(collection, files, names):
    precisions = []
    for label in sorted({file.parent.name for file in files}):
        relevant = {names[file] for file in files if file.parent.name == label}
        hits = collection.search(text=label.replace("_", " "), k=None)
        ranks = np.flatnonzero([hit.path.name in relevant for hit in hits]) + 1
        precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks))
    return float(np.mean(precisions))


def photos():
    """What the writing pass adds to indexing plain photographs."""
    with empty_store():
        collection, totals = Collection(DATA / "photos"), [0]
        _, first = cost(collection.update, passes=["pictures"])
        _, rest = cost(collection.update, progress=lambda done, total: totals.append(total))
    print_head("Pictures, seconds", "Writing, seconds", "Share", "Pictures read")
    print_row(first, rest, rest / first, max(totals))


def write_film(path, shots, size, rate):
    """Each shot is a picture and its seconds, and is a slow zoom. Gives the shots' starts."""
    film, starts = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), rate, size), [0]
    for file, seconds in shots:
        picture = cv2.resize(read_picture(file, side=max(size)).rgb[..., ::-1], size)
        for frame in range(round(seconds * rate)):
            zoom = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), 0, 1 + 0.04 * frame / rate)
            film.write(cv2.warpAffine(picture, zoom, size))
        starts.append(starts[-1] + round(seconds * rate) / rate)
    film.release()
    return starts


def frames_of(path, count, draw):
    """Random frames of a film, in RGB, with their times."""
    film = cv2.VideoCapture(str(path))
    total = int(film.get(cv2.CAP_PROP_FRAME_COUNT))
    chosen = set(draw.sample(range(total), min(count, total)))
    for number in range(total):
        if film.grab() and number in chosen:
            yield film.get(cv2.CAP_PROP_POS_MSEC) / 1000, film.retrieve()[1][..., ::-1].copy()


def frames():
    """A random frame as the example, among films and 200 other photographs."""
    draw, files = random.Random(0), pictures("things")
    draw.shuffle(files)
    folder, _ = folder_of("films", files[200:])
    cuts = {}
    for number in range(10):
        shots = [(file, draw.uniform(0.6, 4)) for file in files[20 * number : 20 * number + 20]]
        cuts[f"{number}.mp4"] = write_film(folder / f"{number}.mp4", shots, (480, 270), 10)
    for file in (DATA / "films").iterdir():
        shutil.copyfile(file, folder / file.name)
    collection = Collection(folder, skip=["writing"])
    collection.update()
    print_head("Films", "Frames", "Film first", "And its shot", "And within 2 seconds")
    for label, films in (("Made from `things`", cuts), ("`films`", (DATA / "films").iterdir())):
        found = []
        for name in sorted(Path(film).name for film in films):
            for time, frame in frames_of(folder / name, 15, draw):
                [hit] = collection.search(frame, k=1)
                is_film = hit.path.name == name and hit.time is not None
                # None of the real films has a cut.
                shots = np.searchsorted(cuts.get(name, []), [time + 1e-3, (hit.time or 0) + 1e-3])
                is_near = is_film and abs(hit.time - time) <= 2
                found.append((is_film, is_film and shots[0] == shots[1], is_near))
        print_row(label, len(found), *np.mean(found, axis=0).tolist())


def long(*films):
    """Index each film that is named, in an empty store."""
    print_head("Film", "Minutes", "Processor seconds", "Times as fast as it plays", "Worker's MB")
    for film in map(Path, films):
        with empty_store(), tempfile.TemporaryDirectory() as folder:
            Path(folder, film.name).symlink_to(film.resolve())
            collection, sizes = Collection(folder), [0]

            def watch(done, total, sizes=sizes):
                sizes.extend(x.memory_info().rss for x in psutil.Process().children(recursive=True))

            _, seconds = cost(collection.update, progress=watch)
            [indexed] = collection.pictures()
        played = indexed.duration
        print_row(film.name, played / 60, seconds, played / seconds, max(sizes) // 10**6)


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    {x.__name__: x for x in (reader, words, photos, frames, long)}[name](*arguments)
