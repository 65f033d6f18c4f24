"""From one record to its id and prediction, in our layout or another tool's."""

from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any, NamedTuple

from tbbench_eval.predictions.columns import Columns, plain_name

Record = Mapping[str, Any]
# Gives a record's id (None where it has none) and its prediction or `Failure`.
Layout = Callable[[Record], tuple[Any, Any]]


class Failure(NamedTuple):
    """A request that gave no answer."""

    error: str


class LayoutError(Exception):
    """The record does not fit; the arguments are the kind of fault and its detail."""


def layout_of(names: tuple[str, ...], columns: Columns) -> Layout:
    """How to take apart the records that have these keys."""
    if columns.prediction is None:
        if "filtered_resps" in names:
            return lambda record: _lmms_eval(record, columns)
        if "custom_id" in names and columns.predictions(names) in (["response"], []):
            return _openai_batch
        if {"id", "epoch", "output"} <= set(names):
            return _inspect
    ids, predictions = columns.ids(names), columns.predictions(names)
    errors = [name for name in names if plain_name(name) == "error"]
    if len(ids) == len(predictions) == 1 and not errors:
        return itemgetter(*ids, *predictions)

    def take(record: Record) -> tuple[Any, Any]:
        row_id = _agreed(record, ids, "id")
        prediction = _agreed(record, predictions, "prediction")
        if errors and record[errors[0]] and prediction in (None, ""):
            return row_id, Failure(_describe(record[errors[0]]))
        if not predictions:
            raise LayoutError("no prediction", columns.advice(names))
        return row_id, prediction

    return take


def _agreed(record: Record, names: list[str], role: str) -> Any:
    values = [record[name] for name in names if record[name] not in (None, "")]
    if any(value != values[0] for value in values[1:]):
        raise LayoutError(
            "ambiguous columns",
            f"{' and '.join(map(repr, names))} differ; choose one with --{role}-column",
        )
    return values[0] if values else None


def _lmms_eval(record: Record, columns: Columns) -> tuple[Any, Any]:
    """lmms-eval drops the dataset's row from its log, so the id travels inside a metric."""
    prediction = record["filtered_resps"]
    while isinstance(prediction, list) and len(prediction) == 1:
        prediction = prediction[0]
    for holder in (record, *record.values()):
        if isinstance(holder, dict) and (names := columns.ids(holder)):
            return _agreed(holder, names, "id"), prediction
    raise LayoutError("no id", "`doc_id` is only a position; return the row's `id` in a metric")


def _inspect(record: Record) -> tuple[Any, Any]:
    if record.get("error"):
        return record["id"], Failure(_describe(record["error"]))
    output = record["output"]
    return record["id"], output.get("completion") if isinstance(output, dict) else output


def _openai_batch(record: Record) -> tuple[Any, Any]:
    row_id, response = record["custom_id"], record.get("response")
    if record.get("error"):
        return row_id, Failure(_describe(record["error"]))
    if "response" not in record:
        raise LayoutError("no prediction", "this is a Batch request; score the Batch's output")
    if not isinstance(response, dict):
        return row_id, Failure("no response") if response is None else response
    try:
        status, body = response.get("status_code", 200), response.get("body") or {}
        if not 200 <= status < 300 or body.get("error"):
            return row_id, Failure(f"status {status}: {_describe(body.get('error') or body)}")
        if "choices" in body:
            message = body["choices"][0]["message"]
            return row_id, message_text(message) or message.get("refusal")
        messages = [item for item in body["output"] if item["type"] == "message"]
        return row_id, "\n".join(map(message_text, messages))
    except (LookupError, TypeError, AttributeError) as error:
        raise LayoutError("broken line", "not a chat completion or a response body") from error


def message_text(message: Record) -> str:
    """The text of a chat message, whose content is a string or a list of typed parts."""
    content = message.get("content")
    if isinstance(content, list):
        parts = [part for part in content if isinstance(part, dict)]
        return "".join(str(part.get("text") or part.get("refusal") or "") for part in parts)
    return "" if content is None else str(content)


def _describe(error: Any) -> str:
    if isinstance(error, dict):
        error = error.get("message") or error.get("code") or error
    return str(error)
