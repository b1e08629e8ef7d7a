import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from corpus.records import Paper, Review
from modeling.contradiction.chat import Endpoint, LocalChat
from modeling.contradiction.language_model import (
    comment_questions,
    compare,
    read_reply,
    review_questions,
)
from modeling.errors import ModelError, ModelUnavailableError
from tests.modeling.models.invented import pair, swapped


def completion(text):
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}]}


@pytest.fixture
def serve():
    """Start an endpoint on this machine that answers each prompt with `answer(prompt)`."""
    servers = []

    def start(answer):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                requests.append((self.path, self.headers["Authorization"], body["model"]))
                status, reply = answer(body["messages"][0]["content"])
                self.send_response(status)
                self.send_header("Retry-After", "0")
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            def log_message(self, *arguments):
                pass

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/v1", requests

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Yes", True),
        (" **YES**.\n", True),
        ("Answer: no", False),
        ("No, they are about different things.", False),
        ("<think>yes?</think>\nNo", False),
        ("No one can tell.", None),
        ("Yes or no", None),
        ("Nothing suggests so.", None),
        ("They may, yes.", None),
        ("", None),
    ],
)
def test_only_a_plain_yes_or_no_is_read(reply, answer):
    assert read_reply(reply) is answer


def test_unreadable_replies_are_counted_and_left_out(serve):
    replies = iter([completion("Yes."), completion("Hmm"), completion(None), completion("no")])
    url, requests = serve(lambda prompt: next(replies))
    questions = comment_questions([pair("a", "b", label) for label in ("c", "c", "con", "n", "n")])
    result = compare(Endpoint(url + "/", "small", key="k"), questions)
    assert (result["asked"], result["unreadable"], result["scores"]["pairs"]) == (4, 2, 2)
    assert result["scores"]["f1"]["value"] == 1
    assert requests == [("/v1/chat/completions", "Bearer k", "small")] * 4


def test_the_prompt_is_the_same_whichever_comment_comes_first():
    row = pair("Clear {first}.", "Unclear.", "c")
    one, other = comment_questions([row, swapped(row)])
    assert one == other
    assert "<comment>Clear {first}.</comment>\n<comment>Unclear.</comment>" in one.prompt


def test_two_reviews_contradict_if_any_of_their_pairs_does():
    paper = Paper("p", (Review("One."), Review("Two."), Review("Three.")))
    labels = [(1, "c"), (1, ""), (2, "n"), (2, "con")]
    pairs = [replace(pair("a", "b", label), pair_id=number) for number, label in labels]
    first, last = review_questions([paper], pairs)
    assert (first.truth, last.truth) == (True, False)
    assert "<review>Two.</review>\n<review>Three.</review>" in last.prompt


def test_a_busy_endpoint_is_tried_again_and_a_long_prompt_gets_no_reply(serve):
    replies = iter([(429, {}), (503, {}), completion("yes"), (400, "exceeds the context length")])
    chat = Endpoint(serve(lambda prompt: next(replies))[0], "small")
    assert [chat("short"), chat("long")] == ["yes", ""]


@pytest.mark.parametrize(
    ("status", "message", "tries"),
    [
        (401, r"answered 401 \(Unauthorized\)", 1),
        (302, "answered 302", 1),
        (500, "answered 500", 4),
        (200, "not with a chat completion", 1),
    ],
)
def test_a_failing_endpoint_gets_one_message_without_the_review(serve, status, message, tries):
    url, requests = serve(lambda prompt: (status, prompt))
    with pytest.raises(ModelUnavailableError, match=message) as caught:
        Endpoint(url, "small")("confidential")
    assert "confidential" not in str(caught.value)
    assert len(requests) == tries


@pytest.mark.parametrize("url", ["", "127.0.0.1:8000/v1", "file:///v1", "http://a:b@127.0.0.1"])
def test_an_endpoint_must_be_a_web_address(url):
    with pytest.raises(ModelError, match="must be an http:// or https:// address"):
        Endpoint(url, "small")


def test_an_encoder_is_not_taken_for_a_chat_model(base):
    with pytest.raises(ModelError, match="is not a chat model"):
        LocalChat(base)


@pytest.mark.model
def test_a_real_small_model_answers_through_an_endpoint(serve):
    local = LocalChat("HuggingFaceTB/SmolLM2-135M-Instruct", device="cpu")
    replies = []

    def answer(prompt):
        replies.append(local(prompt))
        return completion(replies[-1])

    endpoint = Endpoint(serve(answer)[0], "small")
    assert "Paris" in endpoint("What is the capital of France?")
    result = compare(endpoint, comment_questions([pair("It is clear.", "It is unreadable.", "c")]))
    assert (result["asked"], result["unreadable"], result["scores"]["pairs"]) == (1, 0, 1)
    assert result["scores"]["accuracy"]["value"] == read_reply(replies[-1])
    assert local("word " * 9000) == ""
