"""Loading a pretrained causal language model, and running it on many continuations of one text at once.

This is the only module that needs the `neural` extra.
"""

import copy
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import Any

import numpy as np
import torch
from jinja2 import TemplateError
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, logging

from ...errors import ConfigError
from ..corpus import Flags, Numbers
from ..reply.values import Scores

_TITLE = "Two friends are chatting.\n"
_ROLES = ("user", "assistant")
_PLACEHOLDER = "PLACEHOLDER"

Path = tuple[int, ...]  # the positions of one text's tokens in the key-value cache

# The model always runs on this thread. PyTorch keeps a thread pool per caller, and a second pool slows everything.
_torch_thread = ThreadPoolExecutor(1, "model")


class LanguageModel:
    """A model and its tokenizer. Every text starts with the `preamble`: an instruction and some example exchanges.

    The preamble is run through the model only once. Nothing else is kept from one call of `texts` to the next.
    """

    def __init__(self, name: str, instruction: str, examples: Sequence[tuple[str, str]]) -> None:
        try:
            self._tokenizer, self._network = _load(AutoTokenizer, name), _load(AutoModelForCausalLM, name)
            _torch_thread.submit(self._prepare, instruction, examples).result()
            self.texts().extend([self.preamble] * 2, self.encode(["A", "B"]))
        except Exception as error:  # the library has no one class for a model that is missing, damaged or unsuitable
            reason = str(error).strip().partition("\n")[0]
            raise ConfigError(f"model: {name} cannot be loaded as a causal language model: {reason}") from None

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Tokenize each text. Anything that looks like one of the model's special tokens is encoded as plain text."""
        return self._encode(texts, split_special_tokens=True)

    def ask(self, turns: Sequence[str]) -> list[int]:
        """The tokens from the preamble to the reply. `turns` alternate between user and bot, ending with the user."""
        turns = turns[1 - len(turns) % 2 :]
        texts = self.encode([self._space + turn for turn in turns])
        return [token for n, ids in enumerate(texts) for token in (*ids, *self._after[n % 2])]

    def texts(self) -> "Texts":
        return Texts(self._network, _torch_thread.submit(copy.deepcopy, self._cache).result())

    def _prepare(self, instruction: str, examples: Sequence[tuple[str, str]]) -> None:
        # Turn off the tokenizer's cache, which would hold on to the words of erased lines.
        if resize := getattr(self._tokenizer.backend_tokenizer.model, "_resize_cache", None):
            resize(0)
        # Find the text that the chat format puts around turns, by formatting a conversation with placeholder turns.
        conversation = self._write(instruction, [*examples, (_PLACEHOLDER,) * 2, (_PLACEHOLDER,) * 2])
        preamble, _, after_reply, after_message, end = conversation.split(_PLACEHOLDER)
        # A space before a turn is moved into the turn, since tokenizers encode a space with the word after it.
        self._space, self.opening = (" " * text.endswith(" ") for text in (preamble, after_message))
        *self._after, closing = self._encode([after_message.rstrip(" "), after_reply.rstrip(" "), end])
        self.closing = closing[:1]

        device = torch.accelerator.current_accelerator(check_available=True)
        self._network.to(device).requires_grad_(False)
        self._cache = DynamicCache()
        is_transcript = preamble.startswith(_TITLE)  # a chat format has the start token in its text
        ids = self._tokenizer([preamble.rstrip(" ")], add_special_tokens=is_transcript, return_tensors="pt").input_ids
        if device:
            self._network(ids.to(device), cache=self._cache)
        else:
            _quantise(self._network, ids, self._cache)
        self.preamble: Path = tuple(range(ids.shape[1]))

    def _write(self, instruction: str, exchanges: Sequence[tuple[str, ...]]) -> str:
        """Format a conversation with the model's chat template, or as a plain transcript if no template works."""
        turns = [("system", instruction), *(turn for each in exchanges for turn in zip(_ROLES, each, strict=True))]
        messages = [{"role": role, "content": text} for role, text in turns]
        try:
            return str(self._tokenizer.apply_chat_template(messages, tokenize=False))
        except (ValueError, TemplateError):
            return _TITLE + "".join(f"A: {said}\nB: {reply}\n" for said, reply in exchanges)

    def _encode(self, texts: Sequence[str], **options: bool) -> list[list[int]]:
        """Tokenize texts as if in mid-text, behind a dummy "0", since some tokenizers add a space at the start."""
        start, *encoded = self._tokenizer(
            [f"0{text}" for text in ("", *texts)], add_special_tokens=False, **options
        ).input_ids
        return [ids[len(start) :] for ids in encoded]


class Texts:
    """Texts with shared prefixes, held as one sequence in which an attention mask shows each token only its own text.

    This way the key-value cache is never copied when a text branches.
    """

    def __init__(self, network: Any, cache: DynamicCache) -> None:
        self._network, self._cache = network, cache

    def extend(self, paths: Sequence[Path], additions: Sequence[Sequence[int]]) -> tuple[list[Path], Scores, Scores]:
        """Add some tokens to each text.

        It gives the new paths, the log probability of each addition once its first token is given, and for each text
        the log probability of every token that could come next.
        """
        tokens = np.concatenate(additions)
        start, ends = self._cache.get_seq_length(), np.cumsum(list(map(len, additions)))
        visible, positions, longer = np.zeros((len(tokens), start + len(tokens)), bool), list[int](), []
        for path, addition in zip(paths, additions, strict=True):
            for _ in addition:
                path = (*path, start + len(positions))
                visible[len(positions), path] = True
                positions.append(len(path) - 1)
            longer.append(path)
        predicted = _torch_thread.submit(self._predict, tokens, positions, visible).result()
        followed = predicted[np.arange(len(tokens)), np.roll(tokens, -1)]
        followed[ends - 1] = 0
        return longer, np.add.reduceat(followed, [0, *ends[:-1]]), predicted[ends - 1]

    def _predict(self, tokens: Numbers, positions: list[int], visible: Flags) -> Scores:
        device = self._network.device
        dtype = torch.float32 if device.type == "cpu" else self._network.dtype
        with torch.inference_mode():
            output = self._network(
                torch.tensor(tokens[None], device=device),
                attention_mask=torch.tensor(np.where(visible, 0, -inf)[None, None], device=device, dtype=dtype),
                position_ids=torch.tensor([positions], device=device),
                cache=self._cache,
            )
            logits = output.logits[0].float()
            predicted: Scores = torch.log_softmax(logits, -1, out=logits).cpu().numpy()
        return predicted


def _load(kind: Any, name: str) -> Any:
    """Load from the disk if possible, so that starting needs no network. Code that comes with a model is never run."""
    logging.set_verbosity_error()
    try:
        logging.disable_progress_bar()
        return kind.from_pretrained(name, trust_remote_code=False, local_files_only=True)
    except OSError:
        logging.enable_progress_bar()
        return kind.from_pretrained(name, trust_remote_code=False)


class _Int8Linear(torch.nn.Module):  # type: ignore[misc]
    """A linear layer with 8-bit weights and inputs, which on a CPU takes a third of the time and memory.

    A few of a transformer's channels are far larger than the rest, so rounding would wipe out the small channels. Part
    of each channel's scale is therefore moved into the weights (SmoothQuant: Xiao et al., 2023), and each token is
    scaled separately.
    """

    def __init__(self, linear: torch.nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        weight = linear.weight.to(torch.float32, copy=True)
        self._smoothing = (peaks.clamp(min=1e-3) / torch.linalg.vector_norm(weight, inf, 0).clamp(min=1e-4)).sqrt()
        steps = torch.linalg.vector_norm(weight.mul_(self._smoothing), inf, 1).clamp(min=1e-8) / 127
        with warnings.catch_warnings(action="ignore"):  # PyTorch plans to move this to another package
            rounded = torch.quantize_per_channel(
                weight, steps, torch.zeros(len(steps), dtype=torch.long), 0, torch.qint8
            )
        self._packed, self.bias = torch.ops.quantized.linear_prepack(rounded, None), linear.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs / self._smoothing
        peaks = _peaks(inputs)
        # The last argument keeps the inputs to 7 bits, without which sums overflow on older processors.
        outputs: torch.Tensor = torch.ops.quantized.linear_dynamic(inputs / peaks, self._packed, True).mul_(peaks)
        return outputs if self.bias is None else outputs.add_(self.bias)


def _quantise(network: Any, ids: torch.Tensor, cache: DynamicCache) -> None:
    """Read a text into the cache at full precision, and replace each linear layer once its inputs have been seen."""
    for name, module in network.named_modules():
        if isinstance(module, torch.nn.Linear):

            def replace(linear: torch.nn.Linear, inputs: tuple[torch.Tensor], _: object, name: str = name) -> None:
                seen = inputs[0].flatten(0, -2).float()
                network.set_submodule(name, _Int8Linear(linear, (seen / _peaks(seen)).abs().amax(0)))

            module.register_forward_hook(replace)
    network(ids, cache=cache)
    # The embeddings are only looked up, so they can stay at half precision. Cloning them releases the model's file.
    embeddings = network.get_input_embeddings()
    for each in network.parameters():
        each.data = each.data.clone() if each is embeddings.weight else each.data.float()
    embeddings.register_forward_hook(lambda _, __, output: output.float())


def _peaks(vectors: torch.Tensor) -> torch.Tensor:
    return vectors.abs().amax(-1, keepdim=True).clamp_(min=1e-8)
