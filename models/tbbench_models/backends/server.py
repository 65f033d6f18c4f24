"""Any OpenAI-compatible server, through the official client."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from threading import Thread

import msgspec
import openai

from tbbench.command import notice
from tbbench.errors import InputError
from tbbench.tables import printable
from tbbench_models.backends.chat import CHAT_PATH, chat_body, read_completion
from tbbench_models.backends.credentials import open_client
from tbbench_models.backends.interface import Backend, Identity, Reply, Request

_ERROR_CHARACTERS = 400
# Shorter keys are placeholders such as "EMPTY", which an answer may well contain.
_SECRET_CHARACTERS = 12
# How long a run that has to stop waits for the next of the answers that it has paid for.
_DRAIN_SECONDS = 2.0
_HOPELESS_STATUS = (401, 402, 403, 404, 405)
# Gemini answers a wrong key with status 400, and OpenAI an empty account with 429.
_HOPELESS_TEXT = re.compile(r"api[ _]key|insufficient_quota", re.IGNORECASE)
_REFUSED_PARAMETER = re.compile(r"max_completion_tokens|temperature|seed|(?<!\\)\bn\b")


class ServerBackend(Backend):
    def __init__(
        self,
        model: str,
        base_url: str | None,
        api_key_env: str | None,
        *,
        concurrency: int,
        retries: int,
        timeout: float,
    ) -> None:
        self._client, self._key = open_client(
            base_url, api_key_env, retries=retries, timeout=timeout
        )
        self.identity = Identity(model, endpoint=str(self._client.base_url).rstrip("/"))
        self._concurrency = concurrency
        self._limit_name = "max_tokens"
        self.refused_parameters: dict[str, str] = {}
        self._outages_in_a_row = 0

    def stream(self, requests: Iterable[Request]) -> Iterator[tuple[int, Reply]]:
        finished: SimpleQueue[tuple[int, Reply | Exception]] = SimpleQueue()
        running = 0

        def work(position: int, request: Request) -> None:
            try:
                finished.put((position, self._reply(request)))
            except Exception as error:
                finished.put((position, error))

        def collect(until: int) -> Iterator[tuple[int, Reply]]:
            nonlocal running
            while running > until or not finished.empty():
                position, outcome = finished.get()
                running -= 1
                if isinstance(outcome, Exception):
                    raise outcome
                yield position, outcome

        self._outages_in_a_row = 0
        try:
            for job in enumerate(requests):
                yield from collect(until=self._concurrency - 1)
                running += 1
                # Daemons, unlike an executor's threads, let Ctrl-C end a long wait at once.
                Thread(target=work, args=job, daemon=True).start()
            yield from collect(until=0)
        except (InputError, KeyboardInterrupt):
            with suppress(Empty):
                for _ in range(running):
                    position, outcome = finished.get(timeout=_DRAIN_SECONDS)
                    if isinstance(outcome, Reply):
                        yield position, outcome
            raise

    def _reply(self, request: Request) -> Reply:
        """Ask until there are enough samples: many servers give one, whatever `n` says."""
        texts: list[str] = []
        truncated = False
        while missing := request.samples - len(texts):
            reply = self._post(replace(request, samples=missing, seed=request.seed + len(texts)))
            if reply.error:
                return Reply(error=self._showable(reply.error))
            texts += reply.texts[:missing]
            truncated |= reply.truncated
        if self._key and len(self._key) >= _SECRET_CHARACTERS:
            texts = [text.replace(self._key, "[key]") for text in texts]
        return Reply(tuple(texts), truncated=truncated)

    def _post(self, request: Request) -> Reply:
        body = chat_body(self.identity.model, request, self._limit_name)
        body = {name: value for name, value in body.items() if name not in self.refused_parameters}
        headers = {} if self._key else {"Authorization": openai.Omit()}
        try:
            # `chat.completions.create` would walk the body and build typed replies, slowly.
            response = self._client.post(
                CHAT_PATH,
                content=msgspec.json.encode(body),
                cast_to=str,
                options={"headers": headers},
            )
        except openai.APIStatusError as error:
            status, text = error.status_code, error.response.text
            if status in _HOPELESS_STATUS or (status < 500 and _HOPELESS_TEXT.search(text)):
                raise self._stop(f"refused the request with status {status}: {text}") from None
            if status in (400, 422) and self._adapt(body, text):
                return self._post(request)
            fault = f"status {status}: {text}"
            return self._outage(fault) if status >= 500 or status == 429 else Reply(error=fault)
        except openai.APIConnectionError as error:
            cause = error.__cause__
            if type(cause).__name__ in ("ConnectError", "ConnectTimeout"):
                raise self._stop(f"cannot be reached: {cause}") from None
            return self._outage(f"{error.message} {cause or ''}")
        self._outages_in_a_row = 0
        return read_completion(response)

    def _adapt(self, body: dict[str, object], complaint: str) -> bool:
        """Stop sending a parameter that the server complains of; reasoning models refuse some."""
        for name in _REFUSED_PARAMETER.findall(complaint):
            if name == "max_completion_tokens":
                if "max_tokens" in body and "instead" in complaint:
                    self._limit_name = name
                    return True
            elif name in body:
                # `setdefault` is atomic, so one thread gives the notice.
                if self.refused_parameters.setdefault(name, complaint) is complaint:
                    notice(f"{self.identity.model} refuses `{name}`, so its own default applies.")
                return True
        return False

    def _outage(self, fault: str) -> Reply:
        self._outages_in_a_row += 1
        if self._outages_in_a_row > max(2 * self._concurrency, 8):
            raise self._stop(f"keeps failing: {fault}") from None
        return Reply(error=fault)

    def _stop(self, reason: str) -> InputError:
        return InputError(f"{self.identity.endpoint} {self._showable(reason)}")

    def _showable(self, text: str) -> str:
        """Servers echo keys in their errors."""
        return printable(text.replace(self._key, "[key]") if self._key else text)[
            :_ERROR_CHARACTERS
        ]
