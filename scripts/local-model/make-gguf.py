"""Downloads a SmolLM2 model from Hugging Face, and writes it as an 8-bit GGUF file for llama.cpp.

Usage: make-gguf.py <name> <file>

llama.cpp's own converter does this for any model, but needs PyTorch. This needs only `gguf` and `huggingface_hub`.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Iterator

import gguf
import numpy as np
from huggingface_hub import snapshot_download

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
Q8 = gguf.GGMLQuantizationType.Q8_0


def read_tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """The `safetensors` package cannot give bfloat16 to NumPy, so the file is read here."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(bytes(data[8:start]))
    header.pop("__metadata__", None)
    for name, tensor in header.items():
        if tensor["dtype"] != "BF16":
            sys.exit(f"{name} is {tensor['dtype']}, and only BF16 is read.")
        first, end = tensor["data_offsets"]
        values = gguf.dequantize(np.array(data[start + first : start + end]), gguf.GGMLQuantizationType.BF16)
        yield name, values.reshape(tensor["shape"])


def interleave_halves(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates a row with the one half a head away, and llama.cpp rotates it with its neighbour."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).transpose(0, 2, 1, 3).reshape(weights.shape)


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def convert(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    add_shape(writer, config)
    add_tokenizer(writer, folder)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(folder / "model.safetensors"):
        if ".q_proj." in name:
            weights = interleave_halves(weights, config["num_attention_heads"])
        if ".k_proj." in name:
            weights = interleave_halves(weights, config["num_key_value_heads"])
        new_name = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(new_name, weights)
        else:
            writer.add_tensor(new_name, gguf.quantize(weights, Q8), raw_dtype=Q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main(name: str, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # The file is moved into place last, so that a run which is stopped leaves no half of one.
    with TemporaryDirectory(dir=target.parent) as work:
        folder = Path(snapshot_download(name, allow_patterns=FILES, local_dir=work))
        convert(folder, folder / target.name)
        (folder / target.name).replace(target)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
