"""Requests generated from the schema, valid and not, against a study with something in it."""

import os
import subprocess
import sys

from annotation.domain import tokens
from annotation.domain.queue import leases
from annotation.models import Role
from tests.factories import add_papers, change, ingest, make_member, row

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def test_no_request_causes_a_server_error_or_a_reply_outside_the_schema(
    study, cast, live_server, tmp_path
):
    member = make_member(study, "everyone", *Role)
    change(member.user, is_superuser=True)
    add_papers(study, pairs=3)
    ingest(study, row(label="con", annotator="cat"))
    known = {
        "slug": study.slug,
        "token": leases.next_lease(member).token,
        "pair_id": study.pairs.latest("id").pk,
        "member_id": cast.ann.pk,
        "job_id": study.jobs.first().pk,
    }
    lines = (f'"path.{name}" = "{value}"' for name, value in known.items())
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))

    finished = subprocess.run(
        [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{live_server.url}/api/v1/schema/"),
            *("--header", f"Authorization: Bearer {tokens.create(member.user, 'Fuzzing')}"),
            *("--checks", CHECKS, "--phases", os.environ.get("FUZZ_PHASES", "fuzzing")),
            *("--max-examples", os.environ.get("FUZZ_EXAMPLES", "10"), "--seed", "1"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    print(finished.stdout)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert member.labels.exists()
