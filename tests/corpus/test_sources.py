import gzip
import io
import os
import tarfile
import threading

import pytest

from corpus.reading import Limits, UnfamiliarColumnsError
from tests.corpus.samples import PAIRS, PAIRS_CSV, PAPER_JSONL, records, refusal, zipped


def tarred(name, content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        link = tarfile.TarInfo("link.csv")
        link.type, link.linkname = tarfile.SYMTYPE, name
        archive.addfile(link)
        entry = tarfile.TarInfo(name)
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


PACKED = {
    "gzip": gzip.compress(PAIRS_CSV.encode()),
    "zip": zipped({"a/pairs": PAIRS_CSV, "__MACOSX/a/._pairs": b"\0\5", "a/.DS_Store": b"\0"}),
    "zip in zip": zipped({"inner": zipped({"pairs.gz": gzip.compress(PAIRS_CSV.encode())})}),
    "tar": tarred("./pairs.csv", PAIRS_CSV.encode()),
}


@pytest.mark.parametrize("form", PACKED)
def test_archives_are_recognised_by_content(save, form):
    assert records(save(PACKED[form], "misnamed.json")) == PAIRS


def test_a_folder_is_read_in_natural_order_and_other_files_are_skipped_aloud(save, tmp_path):
    for number in (10, 9):
        save(PAPER_JSONL.replace("p1", f"p{number}"), f"sub/{number}.json")
    save("%PDF-1.7", "paper.pdf")
    save(PAIRS_CSV, "README.md")
    save("paper_id,decision\np9,accept\n", "decisions.csv")
    (tmp_path / "loop").symlink_to(tmp_path)
    warnings = []
    assert [paper.id for paper in records(tmp_path, warn=warnings.append)] == ["p9", "p10"]
    for name, warning in zip(("loop", "README", "decisions", "paper.pdf"), warnings, strict=True):
        assert name in warning


def test_a_broken_file_of_a_known_kind_is_never_skipped(save, tmp_path):
    save(PAPER_JSONL, "a.jsonl")
    path = save(PAIRS_CSV.replace("premise", "other"), "b.csv")
    assert refusal(tmp_path).origin.file == str(path)
    save(PAPER_JSONL + '{"weather": "fine"}', "b.csv")
    assert refusal(tmp_path).origin.line == 2


def test_an_archive_of_one_unfamiliar_table_can_be_mapped(save):
    path = save(zipped({"notes.pdf": "%PDF", "t.csv": "Nr,Words\n1,Fine.\n"}))
    assert isinstance(refusal(path), UnfamiliarColumnsError)
    assert records(path, columns={"paper_id": "Nr", "text": "Words"})[0].id == "1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"%PDF-1.7", "this is a PDF"),
        (b"\xd0\xcf\x11\xe0", "this is an old or password-protected Office file"),
        (bytes(range(32)) * 9, "this is not text, xlsx or Parquet"),
        (b"Dear chair,\n\nhere it is.\nYours\n", "this is not JSON, a table with a header, or"),
        (zipped({"[Content_Types].xml": ""}), "this is an office document other than xlsx"),
        (zipped({}), "it holds no reviews or pairs"),
        (PACKED["zip"][:-30], "the archive is damaged or cut short"),
        (PACKED["gzip"][:-30], "the archive is damaged or cut short"),
        (zipped({"a": zipped({"b": PACKED["zip in zip"]})}), "archives are nested deeper than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_what_it_is(save, content, cause):
    assert refusal(save(content)).cause.startswith(cause)


def test_a_missing_file_is_named(tmp_path):
    assert str(refusal(tmp_path / "gone")) == f"{tmp_path}/gone: there is no such file or folder"


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        (Limits(file_bytes=100), "the file is larger than the limit of 100 bytes"),
        (Limits(unpacked_bytes=100), "it unpacks to more than the limit of 100 bytes"),
        (Limits(files=2), "there are more files than the limit of 2"),
    ],
)
def test_limits_hold(save, limits, cause):
    assert refusal(save(PACKED["zip"]), limits=limits).cause == cause


def test_a_bomb_is_refused_before_it_is_unpacked_in_full(save):
    bomb = gzip.compress(b" " * 2**20) * 2000
    bomb_limits = Limits(packing_ratio=10)
    assert refusal(save(bomb), limits=bomb_limits).cause.startswith(
        "it unpacks to more than 10 times"
    )


def test_an_archive_writes_nothing_wherever_its_names_point(save, tmp_path, monkeypatch):
    path = save(zipped({"../out.csv": PAIRS_CSV, f"{tmp_path}/abs.csv": PAIRS_CSV}), "in/a.zip")
    monkeypatch.chdir(path.parent)
    assert records(path) == PAIRS * 2
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_a_pipe_reads_like_a_file(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[PACKED["zip"]], daemon=True).start()
    assert records(pipe) == PAIRS
