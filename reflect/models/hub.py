"""Model files in the Hugging Face cache. Its client is slow to import, so it only downloads."""

from importlib.util import find_spec
from pathlib import Path

from reflect.errors import Unavailable
from reflect.files import read_if_present
from reflect.home import Home

MINILM = "Xenova/all-MiniLM-L6-v2"
_MINILM_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")


def minilm_files(*, fetch: bool = False) -> list[Path]:
    """The weights and the vocabulary of the built-in model."""
    files = [_snapshot(MINILM) / file for file in _MINILM_FILES]
    if all(file.is_file() for file in files):
        return files
    if not fetch:
        raise Unavailable("the embedding model is not downloaded; `reflect reindex` fetches it")
    from huggingface_hub import hf_hub_download

    try:
        return [Path(hf_hub_download(MINILM, file)) for file in _MINILM_FILES]
    except Exception as error:  # the hub's client raises many kinds, from three libraries
        raise Unavailable(f"cannot download {MINILM} ({type(error).__name__})") from error


def repository_of(name: str, publisher: str = "sentence-transformers") -> str:
    return name if "/" in name else f"{publisher}/{name}"


def is_downloaded(name: str) -> bool:
    """Whether the weights of a sentence-transformers model are on disk."""
    folder = Path(name) if name.startswith("/") else _snapshot(repository_of(name))
    return any(folder.glob("*.safetensors")) or any(folder.glob("*.bin"))


def has_sentence_transformers() -> bool:
    return find_spec("sentence_transformers") is not None


def _snapshot(repository: str) -> Path:
    home = Home()  # this process's own environment, which is what the hub's client reads
    caches = home.env.get("XDG_CACHE_HOME") or "~/.cache"
    root = home.env.get("HF_HOME") or f"{caches}/huggingface"
    cache = home.env.get("HF_HUB_CACHE") or home.env.get("HUGGINGFACE_HUB_CACHE") or f"{root}/hub"
    folder = home.path(cache) / f"models--{repository.replace('/', '--')}"
    commit = read_if_present(folder / "refs" / "main") or b"main"
    return folder / "snapshots" / commit.decode(errors="replace").strip()
