"""The same work in Label Studio: two labels a pair, served by the uncertainty of fixed scores."""

import json
import random
import secrets
from collections import Counter
from urllib.parse import urlencode

from benchmarks import conference, label_studio
from benchmarks.speed.load import Browser, Cycle

_TASKS_PER_CALL = 5000


def fill(server: label_studio.Server, pairs: int) -> str:
    """Make a project, and return its address."""
    chance = random.Random(0)
    settings = {"sampling": "Uncertainty sampling", "model_version": "fixed"}
    project = server.new_project(maximum_annotations=2, **settings)
    tasks = [
        {
            "data": task["data"],
            "predictions": [
                task["annotations"][0] | {"model_version": "fixed", "score": chance.random()}
            ],
        }
        for paper in conference.papers(pairs / conference.PAIRS)
        for task in label_studio.tasks(paper, conference.labelled(paper))
    ]
    for start in range(0, len(tasks), _TASKS_PER_CALL):
        server.call(f"{project}/import", json.dumps(tasks[start:][:_TASKS_PER_CALL]).encode())
    return project


def annotator(
    server: label_studio.Server, project: str, number: int, queues: Counter[str]
) -> Cycle:
    """`queues` counts which of Label Studio's orderings served each pair."""
    browser = Browser(server.port)
    browser.send("/user/signup/")
    form = {
        "email": f"invented-{number}@example.org",
        "password": secrets.token_hex(12),
        "how_find_us": "Other",
        "csrfmiddlewaretoken": browser.cookies["csrftoken"],
    }
    browser.send("/user/signup/", urlencode(form))
    answer = {"from_name": "label", "to_name": "hypothesis", "type": "choices"}
    body = json.dumps({"result": [answer | {"value": {"choices": ["n"]}}]})

    def cycle() -> None:
        task = json.loads(browser.send(f"{project}/next/"))
        queues[task["queue"]] += 1
        browser.send(f"/api/tasks/{task['id']}/annotations/", body, Content_Type="application/json")

    return cycle
