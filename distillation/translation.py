"""Puts English news into French, of which there is no open collection at hand."""

import json
from collections.abc import Sequence
from pathlib import Path

_TRANSLATOR = "google-t5/t5-small"
_BATCH = 128


def in_french(sentences: Sequence[str], file: Path) -> list[str]:
    """Their translations, which `file` keeps. A wrong one is still French to learn from."""
    if not file.exists():
        import torch
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        pieces = AutoTokenizer.from_pretrained(_TRANSLATOR)
        model = AutoModelForSeq2SeqLM.from_pretrained(_TRANSLATOR, dtype=torch.bfloat16)
        asked = sorted((f"translate English to French: {each}" for each in sentences), key=len)
        found: list[str] = []
        for at in range(0, len(asked), _BATCH):
            batch = pieces(asked[at : at + _BATCH], padding=True, return_tensors="pt")
            made = model.generate(**batch, max_new_tokens=int(1.5 * batch.input_ids.shape[1]))
            found += pieces.batch_decode(made, skip_special_tokens=True)
        file.write_text(json.dumps(found))
    return list(json.loads(file.read_text()))
