"""A call over HTTP, with the standard library alone: python examples/http_client.py [URL]"""

import json
import os
import sys
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

URL = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:8000"
HEADERS = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("BUDS_API_KEY")) else {}

TURNS: list[dict[str, Any]] = [
    {
        "hypotheses": [
            {"act": "inform(type=bar, food=french)", "score": 0.6},
            {"act": "inform(type=restaurant, food=french)", "score": 0.3},
        ]
    },
    {"asr": [{"text": "yes in the centre", "score": 0.7}, {"text": "yes in the century", "score": 0.2}]},
    {"text": "what is the phone number?"},
    {"text": "thank you, goodbye"},
]


def post(path: str, body: dict[str, Any], retries: int = 3) -> Any:
    try:
        with urlopen(Request(URL + path, json.dumps(body).encode(), HEADERS), timeout=15) as response:
            return json.load(response)
    except HTTPError as error:
        if error.code not in (429, 503) or not retries:
            sys.exit(json.load(error)["error"]["message"])
        time.sleep(int(error.headers["Retry-After"]))
    except (OSError, HTTPException) as error:
        if not retries:
            sys.exit(f"the server cannot be reached: {error}")
        time.sleep(1)
    return post(path, body, retries - 1)


reply = post("/v1/sessions", {})
session = f"/v1/sessions/{reply['session']}"
print("buds:", reply["text"])
for number, turn in enumerate(TURNS, 1):
    print("you: ", json.dumps(turn))
    reply = post(f"{session}/turns", {"turn": number, **turn})  # the number makes a retry count once
    print("buds:", reply["text"])
post(f"{session}/feedback", {"success": True})
