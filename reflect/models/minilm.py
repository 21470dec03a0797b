"""all-MiniLM-L6-v2 on onnxruntime: the model of the base install."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reflect.errors import Unavailable

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
MOST_TOKENS = 256

Vectors = NDArray[np.float32]


class MiniLM:
    name = "all-MiniLM-L6-v2"

    def __init__(self, *, fetch: bool = False) -> None:
        weights, vocabulary = (_model_file(file, fetch) for file in FILES)
        import onnxruntime

        self._tokenizer = _tokenizer(vocabulary)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, 4)
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text. Run singly, as a quantised batch changes its members' values."""
        return np.array([self._embed(text) for text in texts], dtype=np.float32)

    def _embed(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        mean: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)


def _model_file(file: str, fetch: bool) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, file), str):
        return Path(cached)
    if not fetch:
        raise Unavailable("the embedding model is not downloaded; `reflect reindex` fetches it")
    try:
        return Path(hf_hub_download(REPOSITORY, file))
    except Exception as error:  # the hub's client raises many kinds, from three libraries
        raise Unavailable(f"cannot download {REPOSITORY} ({type(error).__name__})") from error


def _tokenizer(path: Path) -> Any:
    """The file pads and cuts at 128 tokens unless told otherwise."""
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):  # 1.0; transformers still needs 0.x
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(MOST_TOKENS)
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer
