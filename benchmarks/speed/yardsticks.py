"""Bare XLM-R base in float32: B, B1 and T."""

import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.speed.timing import Job

NAME = "FacebookAI/xlm-roberta-base"


class Yardsticks:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(NAME)
        self.encoder = AutoModel.from_pretrained(NAME, dtype=torch.float32)
        self.encoder.embeddings.requires_grad_(False)

    def forward(self, texts: list[str], size: int) -> Job:
        batches = self._batches(texts, size)
        return torch.inference_mode()(lambda: [self.encoder.eval()(**b) for b in batches])

    def backward(self, texts: list[str]) -> Job:
        batches = self._batches(texts, 16)

        def job() -> None:
            for batch in batches:
                self.encoder.train()(**batch).last_hidden_state.sum().backward()
                self.encoder.zero_grad()

        return job

    def _batches(self, texts: list[str], size: int) -> list[dict]:
        ordered = sorted(texts, key=lambda text: len(self.tokenizer(text).input_ids))
        return [
            self.tokenizer(ordered[i : i + size], padding=True, return_tensors="pt")
            for i in range(0, len(ordered), size)
        ]
