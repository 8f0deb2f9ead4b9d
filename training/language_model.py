"""SmolLM2 on hundreds of texts at once, which all start with the same preamble.

Transformers would copy the preamble's keys and values for each text, which takes several times as long as the model.
"""

import torch
from torch.nn import functional
from transformers import AutoModelForCausalLM
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb


class Int8Linear:
    """Some linear layers of the same input as one, with 8-bit weights. The first input shows each channel's range."""

    def __init__(self, *layers):
        self.weight, self.smoothing = torch.cat([layer.weight for layer in layers]).float(), None

    def __call__(self, inputs):
        if self.smoothing is not None:
            rounded, steps = _rounded(inputs, self.smoothing)
            return torch._int_mm(rounded, self.weight.T).float().mul_(steps).mul_(self.steps).bfloat16()
        inputs = inputs.float()
        outputs, peaks = inputs @ self.weight.T, (inputs / inputs.abs().amax(1, keepdim=True)).abs().amax(0)
        self.smoothing = (self.weight.abs().amax(0).clamp(min=1e-4) / peaks.clamp(min=1e-3)).sqrt()
        self.weight, steps = _rounded(self.weight, 1 / self.smoothing)
        self.steps = steps.T
        return outputs.bfloat16()


def _rounded(rows, factors):
    rows = rows.float() * factors
    steps = rows.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
    return rows.div_(steps).round_().char(), steps


class LanguageModel:
    def __init__(self, name, preamble):
        self._model = AutoModelForCausalLM.from_pretrained(name).requires_grad_(False).model
        self._shared_heads = self._model.config.num_key_value_heads
        self._layers = [
            (
                layer.input_layernorm,
                Int8Linear(layer.self_attn.q_proj, layer.self_attn.k_proj, layer.self_attn.v_proj),
                Int8Linear(layer.self_attn.o_proj),
                layer.post_attention_layernorm,
                Int8Linear(layer.mlp.gate_proj, layer.mlp.up_proj),
                Int8Linear(layer.mlp.down_proj),
            )
            for layer in self._model.layers
        ]
        self.embeddings = self._model.embed_tokens.weight
        self.start(1, len(preamble))
        self._preamble = self._cache[:, :, 0, :, :0]
        self.read(torch.tensor([preamble]), torch.ones(1, len(preamble), len(preamble), dtype=torch.bool).tril())
        self._preamble = self._cache[:, :, 0]

    def start(self, texts, length):
        """Make room for so many texts of so many tokens."""
        shape = (len(self._layers), 2, texts, self._shared_heads, length, self._model.config.head_dim)
        self._cache = torch.zeros(shape, dtype=torch.bfloat16)

    def read(self, tokens, visible):
        """Add some tokens to each text, and give its last state. `visible` is the attention mask."""
        (texts, count), length = tokens.shape, visible.shape[-1]
        states = self.embeddings[tokens.flatten()].float()
        rotation = self._model.rotary_emb(self.embeddings, self._preamble.shape[-2] + visible.sum(-1) - 1)
        for number, (norm, project, mix, second_norm, expand, shrink) in enumerate(self._layers):
            heads = project(norm(states)).view(texts, count, -1, self._cache.shape[-1]).transpose(1, 2)
            queries, keys, values = heads.tensor_split([-2 * self._shared_heads, -self._shared_heads], 1)
            queries, keys = apply_rotary_pos_emb(queries, keys, *rotation)
            self._cache[number, ..., length - count : length, :] = torch.stack([keys, values])
            states += mix(self._attend(number, queries, visible).transpose(1, 2).reshape(len(states), -1))
            gates, inputs = expand(second_norm(states)).chunk(2, 1)
            states += shrink(functional.silu(gates) * inputs)
        return self._model.norm(states.view(texts, count, -1)[:, -1]).bfloat16()

    def _attend(self, layer, queries, visible):
        """To the preamble's tokens in one product for all texts, and to each text's own."""
        texts, size, length = len(queries), queries.shape[-1], visible.shape[-1]
        grouped = queries.reshape(texts, self._shared_heads, -1, size) * size**-0.5
        (keys, values), (shared_keys, shared_values) = self._cache[layer, ..., :length, :], self._preamble[layer]
        hidden = ~visible.repeat(1, grouped.shape[2] // visible.shape[1], 1)[:, None]
        own = (grouped @ keys.mT).masked_fill_(hidden, -torch.inf)
        shared = torch.einsum("thqd,hkd->thqk", grouped, shared_keys)
        own, shared = torch.cat([own, shared], -1).softmax(-1).tensor_split([length], -1)
        return (own @ values + torch.einsum("thqk,hkd->thqd", shared, shared_values)).reshape(queries.shape)
