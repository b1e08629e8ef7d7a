import io
import zipfile

from annotation.domain.backups import archive
from annotation.domain.errors import RuleError

ENTRIES = {"tables/t.jsonl": b'["id"]\n[1]\n', "files/f": b"stored"}


def test_no_flipped_bit_goes_unnoticed_or_gives_a_traceback():
    manifest = archive.Manifest("today", [["app", "0001"]], {"t": 1}, ["f"])
    with zipfile.ZipFile(sound := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in ENTRIES.items():
            zipped.writestr(name, content)
        archive.write_manifest(zipped, manifest)

    refused = 0
    for bit in range(8 * len(sound.getvalue())):
        damaged = bytearray(sound.getvalue())
        damaged[bit // 8] ^= 1 << bit % 8
        try:
            with archive.opened(io.BytesIO(damaged)) as (zipped, found):
                assert (found, {name: zipped.read(name) for name in ENTRIES}) == (manifest, ENTRIES)
        except RuleError:
            refused += 1

    assert refused > 1000
