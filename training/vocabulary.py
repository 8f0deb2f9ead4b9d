"""The network's words, and what two pretrained models know of each."""

import re
from collections import Counter

import torch
from transformers import AutoModel, AutoTokenizer

from blether.markov.guides.network import SPECIAL, UNKNOWN

_SYNTAX = "HuggingFaceTB/SmolLM2-360M-Instruct"  # its embeddings say where a word can stand
_MEANING = "sentence-transformers/all-MiniLM-L6-v2"  # its encodings say what a word is about
_SIZE = 20_000
_COMPONENTS = 192  # from each model
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|\d{1,2}|[^\w\s]{1,3}|[:;=][a-z]")


def choose(counts: Counter[str]) -> list[str]:
    """Commonest first. A rare word must be one that the language model knows too, which leaves out typos and nicks."""
    known = AutoTokenizer.from_pretrained(_SYNTAX).get_vocab()
    english = sorted((token[1:] for token in known if re.fullmatch("Ġ[a-z]+", token)), key=lambda w: known[f"Ġ{w}"])
    said = [w for w, count in counts.most_common() if _WORD.fullmatch(w) and (count >= 8 or f"Ġ{w}" in known)]
    return list(dict.fromkeys([*SPECIAL, *said, *english]))[:_SIZE]


@torch.no_grad()
def features(words: list[str]) -> torch.Tensor:
    table = AutoModel.from_pretrained(_SYNTAX).get_input_embeddings().weight.float()
    spelled = AutoTokenizer.from_pretrained(_SYNTAX)([f" {word}" for word in words])
    syntax = torch.stack([table[ids].mean(0) for ids in spelled.input_ids])

    tokenizer, encoder = AutoTokenizer.from_pretrained(_MEANING), AutoModel.from_pretrained(_MEANING)
    meanings = []
    for start in range(0, len(words), 250):
        batch = tokenizer(words[start : start + 250], padding=True, return_tensors="pt")
        meanings.append((encoder(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1))
    return torch.cat([_principal_components(syntax), _principal_components(torch.cat(meanings))], 1)


def encoder(words: list[str]) -> tuple[torch.nn.Module, torch.Tensor]:
    """A pretrained encoder, and an embedding of each word for it, which is made from those of the word's pieces."""
    tokenizer, bert = AutoTokenizer.from_pretrained(_MEANING), AutoModel.from_pretrained(_MEANING)
    texts = [tokenizer.cls_token, tokenizer.unk_token, *words[UNKNOWN + 1 :]]
    table, spelled = bert.get_input_embeddings().weight.detach(), tokenizer(texts, add_special_tokens=False).input_ids
    rows = torch.stack([table[ids].sum(0) / max(1, len(ids)) ** 0.5 for ids in spelled])
    return bert, rows + bert.embeddings.token_type_embeddings.weight[0].detach()


def _principal_components(vectors: torch.Tensor) -> torch.Tensor:
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    reduced = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_COMPONENTS:]
    return torch.nn.functional.normalize(reduced / reduced.std(0).sqrt()) * _COMPONENTS**0.5
