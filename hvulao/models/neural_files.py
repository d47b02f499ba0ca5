"""Opening a transformer and its tokenizer, from the Hub or a folder, without running code from either."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer
from transformers.utils import logging

from hvulao.errors import InputError


@contextmanager
def quietly() -> Iterator[None]:
    """Without `transformers`' bars, and its report of the weights that a new head is expected to lack."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@contextmanager
def within_gpu_memory(remedy: str) -> Iterator[None]:
    # A card too full even for a CUDA context raises no OutOfMemoryError, but says the same.
    try:
        yield
    except RuntimeError as error:
        if "out of memory" not in str(error):
            raise
        raise InputError(f"the GPU is out of memory; free it, or {remedy}") from None


def open_transformer(
    name: str,
    remedy: str,
    *,
    labels: tuple[str, ...] | None = None,
    layers: int | None = None,
    attention: str | None = "eager",
) -> tuple[Any, Any]:
    """A token classifier and its tokenizer. With `labels`, its classifier may be a new one."""
    try:
        with quietly():
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            if labels:
                config.id2label = dict(enumerate(labels))
                config.label2id = {label: i for i, label in enumerate(labels)}
            if layers:
                config.num_hidden_layers = min(layers, config.num_hidden_layers)
                # ModernBERT lists its layers, and refuses to be saved if the list is too long.
                if getattr(config, "layer_types", None):
                    config.layer_types = config.layer_types[:layers]
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            transformer, report = AutoModelForTokenClassification.from_pretrained(
                name,
                config=config,
                dtype="float32",
                attn_implementation=attention,
                ignore_mismatched_sizes=bool(labels),
                output_loading_info=True,
                trust_remote_code=False,
                use_safetensors=True,
            )
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: cannot be loaded ({cause}); {remedy}") from None
    absent = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
    if absent := [key for key in absent if not labels or key.startswith(transformer.base_model_prefix)]:
        raise InputError(f"{name}: has no weights for {min(absent)}; {remedy}")
    # Given a folder without tokenizer files, `transformers` makes up one that knows only the special pieces.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{name}: has no tokenizer files; {remedy}")
    needed = (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id, config.pad_token_id)
    if None in needed or not tokenizer.is_fast:
        raise InputError(
            f"{name}: not an encoder like BERT or XLM-R with a tokenizer.json; choose one that is"
        )
    return transformer, tokenizer
