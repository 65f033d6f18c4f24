"""Loading a `transformers` model, and generating one batch with it."""

import io
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

from tbbench.errors import InputError
from tbbench.tables import printable
from tbbench_models.backends.interface import Identity, Reply, Request

DEFAULT_MAX_TOKENS = 512


class BadRequest(Exception):
    """A fault of one request, which need not fail the rest of its batch."""


class Generator:
    def __init__(
        self, identity: Identity, dtype: str, processor_options: Mapping[str, object]
    ) -> None:
        self._name = name = identity.model
        version = {} if Path(name).is_dir() else {"revision": identity.revision}
        source = {"trust_remote_code": False, **version}
        try:
            config = transformers.AutoConfig.from_pretrained(name, **source)
            self._sees = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
            if self._sees:
                loader = transformers.AutoModelForImageTextToText
                self._processor = transformers.AutoProcessor.from_pretrained(name, **source)
                self._tokenizer = self._processor.tokenizer
                _configure(self._processor.image_processor, processor_options)
            else:
                loader = transformers.AutoModelForCausalLM
                self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
                self._processor = self._tokenizer
            self._model = loader.from_pretrained(name, **source, **_placement(dtype)).eval()
        except Exception as error:  # each file format's library raises its own kind
            cause = printable(error).strip()[:300]
            raise InputError(f"transformers cannot load {name}: {cause}") from error
        self._tokenizer.padding_side = "left"
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._context = getattr(config.get_text_config(), "max_position_embeddings", None)
        ends = self._model.generation_config.eos_token_id
        self._ends = {self._tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self._ends.discard(None)

    def fits(self, request: Request) -> bool:
        return self._room(self._encode([request])) >= (request.max_tokens or DEFAULT_MAX_TOKENS)

    def replies(self, requests: Sequence[Request]) -> list[Reply]:
        """Halve a batch that fails, until the fault lies with one request."""
        try:
            return self._generate(requests)
        except (torch.OutOfMemoryError, BadRequest) as error:
            fault = str(error)
        if len(requests) == 1:
            return [Reply(error=fault)]
        half = len(requests) // 2
        return self.replies(requests[:half]) + self.replies(requests[half:])

    def _generate(self, requests: Sequence[Request]) -> list[Reply]:
        rows = [(request, sample) for request in requests for sample in range(request.samples)]
        inputs = self._encode([request for request, _ in rows])
        limit, room = requests[0].max_tokens or DEFAULT_MAX_TOKENS, self._room(inputs)
        if room < (1 if len(requests) == 1 else limit):
            raise BadRequest(f"the prompt overflows the model's {self._context} tokens of context")
        with torch.inference_mode():
            output = self._model.generate(
                **inputs,
                max_new_tokens=int(min(limit, room)),
                do_sample=False,
                num_beams=1,
                logits_processor=transformers.LogitsProcessorList([_SeededNoise(rows)]),
                eos_token_id=sorted(self._ends) or None,
                pad_token_id=self._tokenizer.pad_token_id,
            )
        answers = iter(output[:, inputs["input_ids"].shape[1] :].tolist())
        return [self._reply([next(answers) for _ in range(each.samples)]) for each in requests]

    def _reply(self, answers: list[list[int]]) -> Reply:
        texts = self._tokenizer.batch_decode(answers, skip_special_tokens=True)
        truncated = any(self._ends.isdisjoint(answer) for answer in answers)
        return Reply(tuple(text.strip() for text in texts), truncated=truncated)

    def _room(self, inputs: Any) -> float:
        return float(self._context or "inf") - int(inputs["input_ids"].shape[1])

    def _encode(self, requests: Sequence[Request]) -> Any:
        prompts = [self._prompt(request) for request in requests]
        pictures = {}
        if requests[0].images:
            if not self._sees:
                raise InputError(f"{self._name} takes no pictures; ask it with --blind")
            pictures["images"] = [list(map(_decode, request.images)) for request in requests]
        start = self._tokenizer.bos_token
        inputs = self._processor(
            text=prompts,
            **pictures,
            padding=True,
            return_tensors="pt",
            add_special_tokens=not (start and prompts[0].startswith(start)),
        )
        inputs = inputs.to(self._model.device)
        return inputs.to(self._model.dtype) if self._sees else inputs

    def _prompt(self, request: Request) -> str:
        if not self._processor.chat_template:
            if request.images and self._sees:
                raise InputError(f"{self._name} has no chat template to place pictures with")
            return "\n\n".join(filter(None, [request.system, request.text]))
        turns = [("system", request.system, 0), ("user", request.text, len(request.images))]
        messages = [
            {"role": role, "content": self._content(text, pictures)}
            for role, text, pictures in turns
            if text or role == "user"
        ]
        prompt: str = self._processor.apply_chat_template(
            messages,
            add_generation_prompt=not request.completion,
            continue_final_message=request.completion,
            tokenize=False,
        )
        return prompt

    def _content(self, text: str | None, pictures: int) -> object:
        if not self._sees:
            return text
        return [*({"type": "image"} for _ in range(pictures)), {"type": "text", "text": text}]


class _SeededNoise:
    """Turns greedy decoding into sampling (Gumbel-max), with one random stream for each row.

    `do_sample` draws from one stream, so an answer would depend on the rest of its batch.
    """

    def __init__(self, rows: Sequence[tuple[Request, int]]) -> None:
        self._streams = {
            row: (request.temperature, torch.Generator().manual_seed(_seed(request, sample)))
            for row, (request, sample) in enumerate(rows)
            if request.temperature
        }

    def __call__(self, tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        for row, (temperature, stream) in self._streams.items():
            uniform = torch.rand(scores.shape[1], generator=stream).to(scores.device)
            scores[row] -= temperature * uniform.log().neg().log()
        return scores


def _seed(request: Request, sample: int) -> int:
    return zlib.crc32(f"{request.seed} {sample} {request.text}".encode())


def _decode(jpeg: bytes) -> Image.Image:
    try:
        return Image.open(io.BytesIO(jpeg)).convert("RGB")
    except OSError as error:
        raise BadRequest(f"a picture cannot be decoded: {error}") from error


def _configure(image_processor: Any, options: Mapping[str, object]) -> None:
    if hasattr(image_processor, "do_image_splitting"):
        # Cut into tiles, eight frames overflow the context of the models that do this.
        image_processor.do_image_splitting = False
    for name, value in options.items():
        if not hasattr(image_processor, name):
            raise ValueError(f"its image processor has no setting {name!r}")
        setattr(image_processor, name, value)


def _placement(dtype: str) -> dict[str, str]:
    if torch.accelerator.is_available():
        return {"dtype": dtype, "device_map": "auto"}
    # Half precision is many times slower on a CPU that has no instructions for it.
    return {"dtype": "float32" if dtype == "auto" else dtype}
