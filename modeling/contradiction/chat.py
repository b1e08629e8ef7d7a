"""Two ways to reach a language model: an OpenAI-compatible endpoint, or a local model."""

import http.client
import json
import time
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import urlsplit

from modeling.errors import ModelError, ModelUnavailableError

_REPLY_TOKENS = 16
_TRIES = 4
_WORTH_RETRYING = (429, 500, 502, 503, 504)
_TOO_LONG = (400, 413, 422)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Reviews and the key go to the address that was configured, and to no other."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class Endpoint:
    """`url` is the API's root, which usually ends in `/v1`."""

    def __init__(self, url: str, model: str, *, key: str = "", timeout: float = 120) -> None:
        try:
            parts = urlsplit(url)
            is_usable = parts.scheme in ("http", "https") and parts.hostname and not parts.username
        except ValueError:
            is_usable = False
        if not is_usable:
            raise ModelError(
                "The endpoint must be an http:// or https:// address with no password."
            )
        key = key.strip()
        if not (key.isascii() and key.isprintable()):
            raise ModelError("The endpoint's key has characters that no key has.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._url, self._host = parts._replace(path=path).geturl(), parts.netloc
        self._model, self._timeout = model, timeout
        self._headers = {"Content-Type": "application/json"}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"

    def __call__(self, prompt: str) -> str:
        """The model's reply, or nothing if the prompt is too long for it."""
        body = {
            "model": self._model,
            "messages": [{"role": "user", "content": prompt}],
            "temperature": 0,
            "max_tokens": _REPLY_TOKENS,
        }
        if (answer := self._post(json.dumps(body).encode())) is None:
            return ""
        try:
            content = json.loads(answer)["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError) as error:
            raise ModelUnavailableError(
                f"{self._host} answered, but not with a chat completion. Check the endpoint."
            ) from error
        return content if isinstance(content, str) else ""

    def _post(self, body: bytes, tries: int = _TRIES) -> bytes | None:
        request = urllib.request.Request(self._url, body, self._headers)
        try:
            opener = urllib.request.build_opener(_NoRedirects)
            with opener.open(request, timeout=self._timeout) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as error:
            # The body is not shown, since it may repeat a review.
            with error:
                if error.code in _TOO_LONG and b"context" in error.read(10_000).lower():
                    return None
            if error.code not in _WORTH_RETRYING or tries == 1:
                raise ModelUnavailableError(
                    f"{self._host} answered {error.code} ({error.reason}). "
                    "Check the endpoint, the model's name and the key."
                ) from error
            wait = error.headers.get("Retry-After", "")
            time.sleep(min(int(wait), 60) if wait.isdecimal() else 2 ** (_TRIES - tries))
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise ModelUnavailableError(f"{self._host} could not be reached: {cause}") from error
        return self._post(body, tries - 1)


class LocalChat:
    """A Hugging Face chat model, by name or folder, run on this machine."""

    def __init__(self, name_or_folder: str, *, device: str | None = None) -> None:
        from modeling.device import choose_device
        from modeling.neural.batching import move
        from modeling.neural.pretrained import load_pretrained, token_limit

        self._device = choose_device(device)
        self._tokenizer, self._model = load_pretrained(name_or_folder, "AutoModelForCausalLM")
        if not self._tokenizer.chat_template:
            raise ModelError(f"{name_or_folder} is not a chat model: it has no chat template.")
        self._limit = token_limit(self._tokenizer, self._model, 10**6) - _REPLY_TOKENS
        move(self._model, self._device)

    def __call__(self, prompt: str) -> str:
        """The model's likeliest reply, or nothing if the prompt is too long for it."""
        inputs = self._tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
        ).to(self._device)
        length = inputs["input_ids"].shape[1]
        if length > self._limit:
            return ""
        output = self._model.generate(**inputs, max_new_tokens=_REPLY_TOKENS, do_sample=False)
        return str(self._tokenizer.decode(output[0, length:], skip_special_tokens=True))
