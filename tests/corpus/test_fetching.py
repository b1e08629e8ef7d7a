"""The client, against a server on this machine that plays OpenReview's replies."""

import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from corpus.__main__ import main
from corpus.fetching import fetch_forum, fetch_venue
from corpus.openreview_api import Client, FetchError
from tests.corpus.samples import records, texts
from tests.corpus.test_corpora import note

VENUE = "Moss.cc/2031"


def submission(forum):
    review = note(f"{forum}-r", "Official_Review", {"review": f"On {forum}."}, forum=forum)
    return note(forum, "Submission", {"title": forum}, forum=forum, details={"replies": [review]})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        server.requests.append((query, self.headers["Authorization"]))
        status, reply, headers = server.faults.get(len(server.requests)) or self.answer(
            address.path, query
        )
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def answer(self, path, query):
        if path == "/groups":
            group = self.server.group
            return (200, {"groups": [group]}, {}) if group else (404, {"name": "NotFoundError"}, {})
        notes = self.server.notes.get(query.get("invitation") or query["forum"], [])
        return 200, {"notes": [n for n in notes if n["id"] > query.get("after", "")][:2]}, {}

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.address = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.faults, server.waits = [], {}, []
        content = {"submission_id": {"value": f"{VENUE}/-/Paper"}}
        server.group = {"id": VENUE, "domain": VENUE, "content": content}
        server.notes = {f"{VENUE}/-/Paper": [submission(forum) for forum in "ABC"]}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def output(tmp_path):
    return tmp_path / "notes.jsonl"


def client(server, token="secret"):
    return Client(token=token, server=server.address, sleep=server.waits.append)


def test_a_venue_is_paged_by_id_until_a_page_is_empty(server, output):
    assert fetch_venue(client(server), VENUE, output) == 3
    assert [texts(paper) for paper in records(output)] == [["On A."], ["On B."], ["On C."]]
    asked = {"invitation": f"{VENUE}/-/Paper", "details": "replies", "sort": "id", "limit": "1000"}
    assert server.requests[1:] == [
        (asked | after, "Bearer secret") for after in ({}, {"after": "B"}, {"after": "C"})
    ]
    assert list(output.parent.iterdir()) == [output]
    assert output.stat().st_mode & 0o777 == 0o600


def test_an_old_venue_gives_its_blind_and_withdrawn_submissions(server, output):
    server.group = None
    kinds = {"Blind_Submission": "B", "Submission": "X", "Withdrawn_Submission": "A"}
    server.notes = {f"{VENUE}/-/{kind}": [submission(forum)] for kind, forum in kinds.items()}
    fetch_venue(client(server), VENUE, output)
    assert [paper.id for paper in records(output)] == ["B", "A"]


def test_a_forum_is_fetched_by_its_address(server, output):
    server.notes = {
        "F": [note("F", "Submission", {}), note("a", "Official_Review", {"review": "Ok"})]
    }
    assert fetch_forum(client(server), "https://example.org/forum?id=F&noteId=a", output) == 2
    assert texts(records(output)[0]) == ["Ok"]


def test_a_download_goes_on_where_it_stopped(server, output):
    server.faults = {3: (401, {"name": "TokenExpiredError"}, {})}
    with pytest.raises(FetchError, match=r"did not accept the token.*2 notes are kept"):
        fetch_venue(client(server), VENUE, output)
    assert not output.exists()
    with output.with_suffix(".jsonl.partial").open("a") as partial:
        partial.write('{"id": "half a li')
    assert fetch_venue(client(server), VENUE, output) == 3
    assert server.requests[4][0]["after"] == "B"
    assert [json.loads(line)["id"] for line in output.read_text().splitlines()] == ["A", "B", "C"]


def test_rate_limits_and_outages_are_waited_out(server, output):
    reset = (datetime.now(UTC) + timedelta(minutes=30)).isoformat().replace("+00:00", "Z")
    server.faults = {
        2: (429, {"details": {"resetTime": reset}}, {}),
        3: (429, {}, {"Retry-After": "7"}),
        4: (503, "Down", {}),
    }
    assert fetch_venue(client(server), VENUE, output) == 3
    assert server.waits == [pytest.approx(1800, abs=60), 7, 8]


@pytest.mark.parametrize(
    ("token", "fault", "cause", "requests"),
    [
        ("", (403, {"name": "ChallengeRequiredError"}, {}), "refuses this without a token", 2),
        ("secret", (403, {"message": "No"}, {}), r"does not let this account read it \(No\)", 2),
        ("secret", (302, {}, {"Location": "/elsewhere"}), "status 302", 2),
        ("secret", (500, {}, {}), "status 500", 7),
        ("secret", (429, {}, {"Retry-After": "90000"}), "rate limit was reached", 2),
        ("secret", (200, {"notes": []}, {}), "shows this account no submissions", 2),
    ],
)
def test_a_refusal_is_explained_and_leaves_no_file(server, output, token, fault, cause, requests):
    server.faults = dict.fromkeys(range(2, 20), fault)
    with pytest.raises(FetchError, match=cause):
        fetch_venue(client(server, token), VENUE, output)
    assert (len(server.requests), list(output.parent.iterdir())) == (requests, [])


def test_a_server_that_ignores_the_cursor_is_not_asked_for_ever(server, output):
    server.faults = dict.fromkeys(range(2, 20), (200, {"notes": [submission("A")]}, {}))
    with pytest.raises(FetchError, match="the same page twice"):
        fetch_venue(client(server), VENUE, output)


def test_a_client_is_not_made_that_would_send_a_token_in_the_clear():
    with pytest.raises(FetchError, match="must start with https://"):
        Client(server="http://example.invalid")


def test_the_command_takes_its_token_from_the_environment(server, output, monkeypatch, capsys):
    monkeypatch.setenv("OPENREVIEW_TOKEN", "Bearer secret\n")
    arguments = ["--venue", VENUE, "--output", str(output), "--server", server.address]
    assert main(["fetch", *arguments]) == 0
    assert server.requests[0] == ({"id": VENUE}, "Bearer secret")
    assert capsys.readouterr().err == f"2 notes\n3 notes\nwrote 3 notes to {output}\n"
