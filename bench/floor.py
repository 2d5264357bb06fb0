"""The floor: a FastAPI service that validates the same Turn and returns a constant."""

import sys
from contextlib import suppress

import uvicorn
from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from starlette.responses import Response

from dialogue.turn import Turn

REPLY = '{"session":"floor","turn":0,"act":"reqmore()","text":"Can I help you with anything else?"}'

app = FastAPI()


@app.post("/v1/sessions/{session}/turns")
async def take_turn(session: str, turn: Turn) -> Response:
    return Response(REPLY, media_type="application/json")


@app.post("/v1/sessions")
async def begin() -> Response:
    return Response(REPLY, 201, media_type="application/json")


@app.websocket("/v1/ws")
async def converse(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        while True:
            await socket.send_text(REPLY)
            Turn.model_validate_json(await socket.receive_text())


if __name__ == "__main__":
    uvicorn.run(app, port=int(sys.argv[1]), log_level="warning", ws_per_message_deflate=False)
