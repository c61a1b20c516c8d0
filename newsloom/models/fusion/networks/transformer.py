"""The generator's network: one BERT stack that both reads the sources and writes the target."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from newsloom.artifact import Artifact
from newsloom.errors import ModelError
from newsloom.models.fusion.layout import FEATURE_COUNT, FEATURE_OFFSETS, POINTER_WIDTH, POSITIONS
from newsloom.models.runtime.pretrained import load_pretrained
from newsloom.models.runtime.storage import unpack

_DROPOUT = 0.1
# The share of words that training hides, so that a word is judged by its place in the sentence too.
_HIDDEN_WORDS = 0.05
# Where each part of a layer is in BERT, RoBERTa and their kin, and in DistilBERT.
_LAYER_PARTS = {
    "query": ("attention.self.query", "attention.q_lin"),
    "key": ("attention.self.key", "attention.k_lin"),
    "value": ("attention.self.value", "attention.v_lin"),
    "mix": ("attention.output.dense", "attention.out_lin"),
    "mix_norm": ("attention.output.LayerNorm", "sa_layer_norm"),
    "up": ("intermediate.dense", "ffn.lin1"),
    "down": ("output.dense", "ffn.lin2"),
    "down_norm": ("output.LayerNorm", "output_layer_norm"),
}


@dataclass(frozen=True)
class Shape:
    layers: int
    heads: int
    width: int
    inner: int


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = (shape.heads, shape.width // shape.heads)
        self.query, self.key, self.value, self.mix = (
            nn.Linear(shape.width, shape.width) for _ in range(4)
        )
        self.up, self.down = (
            nn.Linear(shape.width, shape.inner),
            nn.Linear(shape.inner, shape.width),
        )
        self.mix_norm, self.down_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, states: Tensor, mask: Tensor, *past: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        batch = 1 if past else len(states)
        query, keys, values = (
            part(states).view(batch, -1, *self.heads).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        weights = (query * self.heads[1] ** -0.5 @ keys.transpose(2, 3) + mask).softmax(-1)
        mixed = (weights @ values).transpose(1, 2).reshape(batch, -1, self.mix.in_features)
        states = self.mix_norm(states + self.dropout(self.mix(mixed)))
        states = self.down_norm(states + self.dropout(self.down(functional.gelu(self.up(states)))))
        return states, keys, values


class Network(nn.Module):
    offsets: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.features = nn.Embedding(FEATURE_COUNT, shape.width)
        self.norm = nn.LayerNorm(shape.width)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.head = nn.Linear(shape.width, 2 * POINTER_WIDTH + 3 + shape.width)
        self.register_buffer("offsets", torch.tensor(FEATURE_OFFSETS), persistent=False)

    def forward(
        self, vectors: Tensor, rows: Tensor, mask: Tensor, *past: Tensor
    ) -> tuple[Tensor, ...]:
        """Each new word's outputs (see `layout.Outputs`), then each layer's keys and values.

        `mask` is added to the attention of each new word to the past words and the new.
        """
        vectors = functional.dropout1d(vectors, _HIDDEN_WORDS, self.training)
        states = self.norm(vectors + self.features(rows + self.offsets).sum(2))
        mask, present = mask[:, None], []
        for index, layer in enumerate(self.layers):
            states, *cache = layer(states, mask, *past[2 * index : 2 * index + 2])
            present += cache
        return self.head(states), *present

    def narrow(self, inner: int, losses: Iterable[Tensor]) -> None:
        """Keep each layer's `inner` feed-forward units whose loss would raise `losses` most.

        That is estimated to first order, as weight times gradient (Molchanov et al., 2019).
        """
        layers = [layer for layer in self.layers if isinstance(layer, Layer)]
        weights = [layer.down.weight for layer in layers]
        worth = weights[0].new_zeros(len(layers), self.shape.inner)
        for loss in losses:
            gradients = torch.stack(torch.autograd.grad(loss, weights))
            worth += (torch.stack(weights).detach() * gradients).sum(1).abs()
        for layer, units in zip(layers, worth.topk(inner).indices, strict=True):
            layer.up.weight = nn.Parameter(layer.up.weight[units])
            layer.up.bias = nn.Parameter(layer.up.bias[units])
            layer.down.weight = nn.Parameter(layer.down.weight[:, units].contiguous())
        self.shape = replace(self.shape, inner=inner)

    @classmethod
    def of(cls, artifact: Artifact) -> Self:
        network = cls(Shape(**artifact.card.settings["shape"]))
        network.load_state_dict(
            {name: torch.from_numpy(unpack(artifact.arrays, name)) for name in network.state_dict()}
        )
        return network.eval()

    @classmethod
    def pretrained(cls, backbone: str, layers: int) -> Self:
        """The backbone's first `layers` layers, under a new output layer."""
        from transformers import AutoModel

        model = load_pretrained(backbone, AutoModel.from_pretrained)
        config, weights = model.config, model.state_dict()
        distilled = config.model_type == "distilbert"
        stack = "transformer" if distilled else "encoder"
        try:
            inner = config.hidden_dim if distilled else config.intermediate_size
            layers = min(layers, config.num_hidden_layers)
            network = cls(Shape(layers, config.num_attention_heads, config.hidden_size, inner))
            state = network.state_dict()
            for kind in ("weight", "bias"):
                state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
                for index in range(layers):
                    for ours, theirs in _LAYER_PARTS.items():
                        name = f"{stack}.layer.{index}.{theirs[distilled]}.{kind}"
                        state[f"layers.{index}.{ours}.{kind}"] = weights[name]
            # RoBERTa counts its positions from after the padding token.
            first = getattr(model.embeddings, "padding_idx", -1) + 1
            positions = weights["embeddings.position_embeddings.weight"][first : first + POSITIONS]
            segments = weights.get("embeddings.token_type_embeddings.weight", torch.zeros(1))
            state["features.weight"].normal_(std=0.002)[:POSITIONS] = positions + segments[0]
            state["features.weight"][FEATURE_OFFSETS[-1] + 1 :].normal_(std=0.02)
            state["head.weight"] *= 0.3
            network.load_state_dict(state)
        except (AttributeError, KeyError, RuntimeError) as error:
            raise ModelError(
                f"{backbone} is not laid out like BERT, RoBERTa or DistilBERT; choose one that is"
            ) from error
        return network
