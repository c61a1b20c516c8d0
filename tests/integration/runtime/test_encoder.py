import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from huggingface_hub.constants import HF_HUB_CACHE

from newsloom.errors import ModelError
from newsloom.models.runtime import load_encoder
from newsloom.models.runtime.onnx_cache import cached_export
from newsloom.models.runtime.torch_encoder import TorchEncoder, halving_batches

SENTENCES = [
    "A ferry ran aground near the harbour on Monday.",
    "The passenger boat got stuck outside the port.",
    "The central bank left interest rates unchanged, citing weak demand and rising wages.",
]


@pytest.fixture(scope="module")
def encoder(runtime):
    return runtime.encoder(runtime.english_encoder)


def test_the_8_bit_encoder_agrees_with_torch(encoder):
    exact = TorchEncoder(encoder.name, "cpu").encode(SENTENCES)

    assert (encoder.encode(SENTENCES) * exact).sum(axis=1).min() > 0.97
    assert exact[0] @ exact[1] > exact[0] @ exact[2] + 0.3


def test_a_vector_does_not_depend_on_its_neighbours_or_on_being_remembered(encoder):
    texts = [f"Again: {each}" for each in SENTENCES]
    together = encoder.encode(texts)

    assert np.array_equal(together[::-1], encoder.encode(texts[::-1]))
    assert np.array_equal(encoder._embed(texts), np.vstack([encoder._embed([t]) for t in texts]))


def test_empty_and_endless_texts_get_unit_vectors(encoder):
    vectors = encoder.encode(["", "word " * 100_000])

    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=0.01)


def test_onnx_runtime_keeps_no_device_id_and_no_events_to_report(encoder, runtime, tmp_path):
    script = (
        "import sys, pathlib\n"
        "from newsloom.models.runtime import load_encoder\n"
        "load_encoder(sys.argv[1], pathlib.Path(sys.argv[2]), 'cpu', 1).encode(['It rained.'])"
    )
    environment = {"HOME": str(tmp_path), "HF_HUB_CACHE": HF_HUB_CACHE}

    command = [sys.executable, "-c", script, encoder.name, runtime.cache]
    subprocess.run(command, env=environment, check=True)

    assert list(tmp_path.rglob("*")) == []


def test_a_model_in_a_folder_keeps_its_own_pooling(encoder, tmp_path):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(encoder.name, device="cpu")
    model[1] = type(model[1])(encoder.dimensions, pooling_mode="cls")
    model.save(str(tmp_path / "model"))

    vectors = load_encoder(str(tmp_path / "model"), tmp_path, "cpu", 1).encode(SENTENCES)

    assert (vectors * model.encode(SENTENCES)).sum(axis=1).min() > 0.97
    assert (vectors * encoder.encode(SENTENCES)).sum(axis=1).max() < 0.9


def test_processes_that_start_together_export_once_and_never_see_half(tmp_path):
    script = (
        "import sys, time, pathlib\n"
        "from newsloom.models.runtime.onnx_cache import cached_export\n"
        "def write(folder):\n"
        "    print('wrote'); time.sleep(0.5); (folder / 'graph').write_text('whole')\n"
        "print((cached_export(pathlib.Path(sys.argv[1]), 'm', '1', write) / 'graph').read_text())"
    )
    command = [sys.executable, "-c", script, tmp_path]
    with ThreadPoolExecutor() as pool:
        outputs = pool.map(lambda _: subprocess.check_output(command, text=True), range(3))

    assert sorted("".join(outputs).split()) == ["whole"] * 3 + ["wrote"]


def test_a_failed_export_leaves_nothing_that_looks_finished(tmp_path):
    def fail(folder):
        (folder / "half").touch()
        raise ModelError("no network")

    with pytest.raises(ModelError):
        cached_export(tmp_path, "m", "1", fail)

    assert not (cached_export(tmp_path, "m", "1", lambda folder: None) / "half").exists()


def test_running_out_of_gpu_memory_halves_the_batch():
    def needing(room):
        def run(size):
            if size > room:
                raise torch.OutOfMemoryError
            return size

        return run

    assert halving_batches(needing(40), 256) == 32
    with pytest.raises(torch.OutOfMemoryError):
        halving_batches(needing(0), 256)


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_gpu_that_torch_cannot_use_is_an_error(encoder, tmp_path):
    with pytest.raises(ModelError, match="cannot use the GPU"):
        load_encoder(encoder.name, tmp_path, "cuda", 1)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_gpu_agrees_with_the_cpu(encoder, tmp_path):
    vectors = load_encoder(encoder.name, tmp_path, "cuda", 1).encode(SENTENCES)

    assert (encoder.encode(SENTENCES) * vectors).sum(axis=1).min() > 0.97
