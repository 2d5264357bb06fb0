"""Type to the server over a websocket: python examples/websocket_client.py [URL]

If the connection drops, the call resumes with nothing lost or said twice.
"""

import json
import os
import re
import sys
import time
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

SERVER = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
URL = re.sub("^http", "ws", SERVER).rstrip("/").removesuffix("/v1/ws") + "/v1/ws"
HEADERS = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("BUDS_API_KEY")) else {}


def talk() -> None:
    last: dict[str, Any] = {}  # the latest Reply
    unanswered = None
    for _attempt in range(10):
        try:
            with connect(
                f"{URL}?session={last['session']}" if last else URL, additional_headers=HEADERS
            ) as ws:
                for frame in ws:
                    reply = json.loads(frame)
                    if "error" in reply:
                        sys.exit(reply["error"]["message"])
                    if reply["turn"] != last.get("turn"):  # a resumed socket starts with the latest Reply
                        print("buds:", reply["text"])
                        last, unanswered = reply, None
                    if reply["done"]:
                        return
                    unanswered = unanswered or {"turn": reply["turn"] + 1, "text": input("you:  ")}
                    ws.send(json.dumps(unanswered))
        except (OSError, WebSocketException) as error:
            print(f"(reconnecting: {error})", file=sys.stderr)
            time.sleep(1)
    sys.exit("the server cannot be reached")


try:
    talk()
except (EOFError, KeyboardInterrupt):
    print()
