"""The reference implementation of an encoder, in PyTorch.

encoder.py time MODEL TABLE...    prints the seconds that it takes to encode the tables' column `text`
encoder.py vectors MODEL...       prints crates/aea-encoder/tests/fixtures/reference.json
"""

import csv
import json
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

THREADS: int = 2
BATCH_SIZE: int = 16
# Of each token's vector, every 48th value is kept.
STRIDE: int = 48
TEXTS: list[str] = [
    "Bees carry pollen between flowers, and so fruit can grow.",
    "Mehiläiset kuljettavat siitepölyä kukasta toiseen.",
    "teh  POLEN stiks\n(30 %) — café, 蜜蜂 🐝",
]


def seconds_to_encode(name: str, tables: list[str]) -> float:
    """The time to encode the tables' texts, without that to load the model."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name)
    texts: list[str] = []
    for table in tables:
        with Path(table).open(encoding="utf-8-sig", newline="") as file:
            texts += [row["text"] for row in csv.DictReader(file)]
    # Texts of like length share a batch, so that little is padded.
    texts.sort(key=len)

    started = time.perf_counter()
    for start in range(0, len(texts), BATCH_SIZE):
        model(**tokenizer(texts[start : start + BATCH_SIZE], padding=True, truncation=True, return_tensors="pt"))
    return time.perf_counter() - started


def vectors(name: str) -> list[dict[str, object]]:
    """A sample of each token's vector, for each of `TEXTS`."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name)
    cases: list[dict[str, object]] = []
    for text in TEXTS:
        hidden = model(**tokenizer(text, return_tensors="pt")).last_hidden_state
        tokens = [[round(value, 4) for value in token] for token in hidden[0, 1:-1, ::STRIDE].tolist()]
        cases.append({"model": name, "text": text, "stride": STRIDE, "tokens": tokens})
    return cases


def main() -> None:
    """Do what the arguments ask."""
    torch.set_num_threads(THREADS)
    torch.set_grad_enabled(False)
    if sys.argv[1] == "time":
        print(seconds_to_encode(sys.argv[2], sys.argv[3:]))
    else:
        print(json.dumps([case for name in sys.argv[2:] for case in vectors(name)], ensure_ascii=False))


if __name__ == "__main__":
    main()
